// The TypeScript oracle. Usage: node typescript.cjs ROOT < FILES.json > RECORDS.ndjson
//
// A call's targets are the declarations of the symbol that the checker finds for
// its callee or, where that merely holds a value, of the signature that it resolves.
// Which declarations have names, and so can be callers and targets, is decided
// here from syntax alone, in nameOf.
"use strict";

const fs = require("node:fs");
const path = require("node:path");

/** @import * as TS from "typescript" */
/** @typedef {{file: string, line?: number, name?: string}} Place */
/** @typedef {{to: Place[], optional?: boolean, outside?: boolean, undecided?: boolean}} Targets */

const root = process.argv[2];
const ts = loadCompiler();
/** @type {Set<string>} */
const scanned = new Set(JSON.parse(fs.readFileSync(0, "utf8")));

/** @returns {typeof TS} */
function loadCompiler() {
  const named = process.env.COMPASS_TYPESCRIPT;
  try {
    return require(named ? path.resolve(named) : require.resolve("typescript", { paths: [root] }));
  } catch (error) {
    console.error(
      `can't load the TypeScript compiler: ${String(error).split("\n")[0]}\n` +
        "Run `npm install --prefix DIR typescript@5.9.3`, and set COMPASS_TYPESCRIPT=DIR/node_modules/typescript.",
    );
    return process.exit(1);
  }
}

/** @param {TS.SourceFile} file */
function pathOf(file) {
  return path.relative(root, file.fileName).split(path.sep).join("/");
}

/** @param {TS.Node} node */
function lineOf(node) {
  return node.getSourceFile().getLineAndCharacterOfPosition(node.getStart()).line + 1;
}

/** @type {Map<string, TS.ParsedCommandLine | undefined>} */
const configs = new Map();

/** @param {string} file */
function readConfig(file) {
  if (!configs.has(file)) {
    const host = { ...ts.sys, onUnRecoverableConfigFileDiagnostic() {} };
    configs.set(file, fs.existsSync(file) ? ts.getParsedCommandLineOfConfigFile(file, {}, host) : undefined);
  }
  return configs.get(file);
}

/**
 * Returns the config that includes a file, else the nearest one.
 * @param {string} file
 */
function configOf(file) {
  let nearest;
  for (let dir = path.dirname(file); dir.length >= root.length; dir = path.dirname(dir)) {
    const config = readConfig(path.join(dir, "tsconfig.json")) ?? readConfig(path.join(dir, "jsconfig.json"));
    const referenced = (config?.projectReferences ?? []).map((r) => readConfig(ts.resolveProjectReferencePath(r)));
    const including = [config, ...referenced].find((c) => c?.fileNames.includes(file.split(path.sep).join("/")));
    if (including) return including;
    nearest ??= config;
    if (dir === root) break;
  }
  return nearest;
}

/** @param {TS.Node} node */
function isWrapper(node) {
  return ts.isParenthesizedExpression(node) || ts.isAsExpression(node) || ts.isSatisfiesExpression(node);
}

/** @param {TS.Node} node */
function isAssignment(node) {
  return ts.isBinaryExpression(node) && node.operatorToken.kind === ts.SyntaxKind.EqualsToken;
}

/**
 * Returns the value that a declaration binds, apart from casts.
 * @param {TS.Node} declaration
 * @returns {TS.Node | undefined}
 */
function valueOf(declaration) {
  const d = /** @type {any} */ (declaration);
  let value = ts.isExportAssignment(declaration) ? d.expression : d.initializer;
  if (isAssignment(d)) value = d.right;
  else if (isAssignment(d.parent) && d.parent.left === d) value = d.parent.right;
  while (value && (isWrapper(value) || (isAssignment(value) && !ts.isVariableDeclaration(declaration)))) {
    value = value.right ?? value.expression;
  }
  return value;
}

/** @param {TS.Node | undefined} node */
function isLiteralCallable(node) {
  return node !== undefined && (ts.isArrowFunction(node) || ts.isFunctionExpression(node) || ts.isClassExpression(node));
}

/**
 * Reports whether a property is a method in all but syntax: `go: () => void`, in an interface or abstract.
 * @param {TS.Node} node
 */
function isMethodProperty(node) {
  if (!ts.isPropertySignature(node) && !ts.isPropertyDeclaration(node)) return false;
  const isAbstract = ts.isInterfaceDeclaration(node.parent) || (ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract) !== 0;
  return isAbstract && node.type !== undefined && ts.isFunctionTypeNode(node.type);
}

/** @param {TS.Node} name */
function textOf(name) {
  if (!ts.isComputedPropertyName(name)) return /** @type {TS.Identifier} */ (name).text;
  if (ts.isStringLiteralLike(name.expression)) return name.expression.text;
  const source = name.expression.getText();
  if (/[ \n([`]/.test(source)) return "[…]";
  return `[${source.startsWith("Symbol.") ? source : source.slice(source.lastIndexOf(".") + 1)}]`;
}

/**
 * Reports whether a declaration is a field of a class, an interface, an enum or an object type. An object literal has none.
 * @param {TS.Declaration} node
 */
function isField(node) {
  if (ts.isEnumMember(node) || ts.isJSDocPropertyTag(node) || ts.isParameterPropertyDeclaration(node, node.parent)) return true;
  if (ts.isPropertySignature(node) || ts.isPropertyDeclaration(node)) {
    const value = valueOf(node);
    return !isMethodProperty(node) && !(value && (ts.isArrowFunction(value) || ts.isFunctionExpression(value)));
  }
  const target = ts.isBinaryExpression(node) ? node.left : node;
  const isOnThis = ts.isPropertyAccessExpression(target) && target.expression.kind === ts.SyntaxKind.ThisKeyword;
  return isOnThis && !isLiteralCallable(valueOf(node));
}

/**
 * Returns the qualified name of a field of an object type, or "" if no type or top-level variable names that.
 * @param {TS.Node} field
 */
function nameThroughOwner(field) {
  const names = [];
  for (let node = field; !ts.isSourceFile(node) && !ts.isFunctionLike(node) && !ts.isBlock(node); node = node.parent) {
    const { name } = /** @type {TS.NamedDeclaration} */ (node);
    if (ts.isTypeParameterDeclaration(node)) continue;
    if (name && !ts.isObjectBindingPattern(name) && !ts.isArrayBindingPattern(name)) names.unshift(textOf(name));
    if (ts.isTypeAliasDeclaration(node) || ts.isInterfaceDeclaration(node) || ts.isClassLike(node)) return names.join(".");
    if (ts.isVariableDeclaration(node)) return ts.isIdentifier(node.name) && !ts.findAncestor(node, ts.isFunctionLike) ? names.join(".") : "";
  }
  return "";
}

/**
 * Says whether a member is read, written or both.
 * @param {TS.Node} node
 * @returns {string[]}
 */
function accessOf(node) {
  const { parent } = node;
  if (ts.isParenthesizedExpression(parent) || ts.isNonNullExpression(parent)) return accessOf(parent);
  const steps = [ts.SyntaxKind.PlusPlusToken, ts.SyntaxKind.MinusMinusToken];
  if ((ts.isPrefixUnaryExpression(parent) || ts.isPostfixUnaryExpression(parent)) && steps.includes(parent.operator)) return ["field_read", "field_write"];
  if (!(/** @type {any} */ (ts).isAssignmentTarget(node))) return ["field_read"];
  return ts.isBinaryExpression(parent) && !isAssignment(parent) ? ["field_read", "field_write"] : ["field_write"];
}

/** Asks the checker about the files of one program. */
class Oracle {
  /** @param {TS.Program} program */
  constructor(program) {
    this.checker = program.getTypeChecker();
  }

  /**
   * @param {TS.Node} at
   * @param {string} name
   * @returns {Place}
   */
  place(at, name) {
    return { file: pathOf(at.getSourceFile()), line: lineOf(at), name };
  }

  /**
   * Returns the place of a function, class or type, unless it is anonymous.
   * @param {TS.Node} node
   * @returns {Place | undefined}
   */
  nameOf(node) {
    const own = /** @type {TS.NamedDeclaration} */ (node).name;
    if (ts.isConstructorDeclaration(node)) return this.place(node.body ?? node, "constructor");
    if (!isLiteralCallable(node)) {
      if (!own) return ts.isFunctionDeclaration(node) || ts.isClassDeclaration(node) ? this.place(node, "default") : undefined;
      // An accessor pair is one thing, and so is a type that a file declares in parts.
      const parts = ts.isAccessor(node) || ts.isInterfaceDeclaration(node) ? this.checker.getSymbolAtLocation(own)?.declarations : [];
      const here = (parts ?? []).filter((part) => part.getSourceFile() === node.getSourceFile());
      const first = here.find(ts.isClassDeclaration) ?? here.find((part) => ts.isAccessor(part) || part.kind === node.kind);
      return this.place(ts.getNameOfDeclaration(first) ?? own, textOf(own));
    }
    let holder = node.parent;
    while (isWrapper(holder)) holder = holder.parent;
    const isProperty = ts.isPropertyAssignment(holder) || (ts.isPropertyDeclaration(holder) && !ts.isClassExpression(node));
    if (isProperty || (ts.isVariableDeclaration(holder) && ts.isIdentifier(holder.name))) {
      const { name } = /** @type {TS.PropertyAssignment} */ (holder);
      return this.place(name, textOf(name));
    }
    if (ts.isBinaryExpression(holder) && isAssignment(holder) && ts.isPropertyAccessExpression(holder.left)) {
      const { left } = holder;
      if (left.getText() === "module.exports") return this.place(node, own ? textOf(own) : "default");
      // The binder leaves a symbol on an assignment that declares something.
      const symbol = /** @type {any} */ (left).symbol ?? /** @type {any} */ (holder).symbol;
      if (symbol?.declarations[0] === left || symbol?.declarations[0] === holder) return this.place(node, left.name.text);
    }
    if (own) return this.place(own, textOf(own));
    return ts.isExportAssignment(holder) ? this.place(node, "default") : undefined;
  }

  /**
   * Returns the innermost named function around a site. A decorator runs outside what it decorates.
   * @param {TS.Node} site
   */
  callerOf(site) {
    for (let node = site; node.parent; node = node.parent) {
      if (ts.isDecorator(node)) {
        node = ts.findAncestor(node, ts.isClassLike) ?? node;
      } else if (ts.isComputedPropertyName(node)) {
        node = node.parent;
      } else if (ts.isFunctionLike(node)) {
        const place = this.nameOf(node);
        if (place) return place;
      }
    }
    return undefined;
  }

  /** @param {TS.Symbol | undefined} symbol */
  declarationsOf(symbol) {
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
    return target?.declarations ?? [];
  }

  /**
   * Adds what calling a declaration reaches. A property that holds a name stands for what that names.
   * @param {Targets} targets
   * @param {TS.Declaration} declaration
   * @param {number} hops
   */
  addCallee(targets, declaration, hops = 0) {
    if (!scanned.has(pathOf(declaration.getSourceFile()))) {
      targets.outside = true;
      return;
    }
    if (ts.isSourceFile(declaration)) return;
    const value = valueOf(declaration);
    const isVariable = ts.isVariableDeclaration(declaration) || ts.isBindingElement(declaration);
    const isExported = ts.isExportAssignment(declaration) || /^(module\.)?exports\b/.test(declaration.getText().slice(0, 16));
    /** @type {Place | undefined} */
    let place;
    if (ts.isParameter(declaration) || ts.isAccessor(declaration)) {
      return;
    } else if (value && isLiteralCallable(value) && !ts.isBindingElement(declaration)) {
      place = this.nameOf(value);
    } else if (ts.isFunctionLike(declaration) || ts.isClassLike(declaration) || isMethodProperty(declaration)) {
      place = this.nameOf(declaration);
    } else if (isVariable) {
      const statement = ts.findAncestor(declaration, (n) => ts.isStatement(n) || ts.isFunctionLike(n));
      if (statement && ts.isVariableStatement(statement) && (ts.isSourceFile(statement.parent) || ts.isModuleBlock(statement.parent))) {
        place = this.place(declaration.name, declaration.name.getText());
        targets.optional = true;
      }
    } else if (hops < 8 && ts.isShorthandPropertyAssignment(declaration)) {
      const symbol = this.checker.getShorthandAssignmentValueSymbol(declaration);
      for (const held of this.declarationsOf(symbol)) this.addCallee(targets, held, hops + 1);
    } else if (hops < 8 && value && this.isAnotherName(declaration, value, isExported)) {
      const held = this.declarationsOf(this.symbolOf(value));
      for (const each of held) this.addCallee(targets, each, hops + 1);
      targets.undecided ||= held.length === 0;
    } else if (isExported) {
      const left = ts.isBinaryExpression(declaration) ? declaration.left : declaration;
      const isMember = ts.isPropertyAccessExpression(left) && left.getText() !== "module.exports";
      place = this.place(declaration, isMember ? left.name.text : "default");
      targets.optional = true;
    }
    if (place && !targets.to.some((p) => p.file === place.file && p.name === place.name && p.line === place.line)) targets.to.push(place);
  }

  /**
   * Adds the function, method or class that the checker resolves a call of a mere value to.
   * @param {Targets} targets
   * @param {TS.CallLikeExpression} site
   * @param {TS.Node} callee
   */
  addHeld(targets, site, callee) {
    const type = this.checker.getNonNullableType(this.checker.getTypeAtLocation(callee));
    for (const part of type.isUnion() ? type.types : [type]) {
      /** @type {TS.Declaration | undefined} */
      let held = part.symbol?.valueDeclaration;
      // A class's signature may be its base's, or have no declaration.
      if (!held || !ts.isClassLike(held)) held = (part === type ? this.checker.getResolvedSignature(site) : part.getCallSignatures()[0])?.declaration;
      if (!held) continue;
      const standsForParent = ts.isConstructorDeclaration(held) || (ts.isFunctionTypeNode(held) && isMethodProperty(held.parent));
      this.addCallee(targets, standsForParent ? /** @type {TS.Declaration} */ (held.parent) : held);
    }
  }

  /**
   * @param {TS.Declaration} declaration
   * @param {TS.Node} value
   * @param {boolean} isExported
   */
  isAnotherName(declaration, value, isExported) {
    if (ts.isPropertyDeclaration(declaration) || declaration.getText().startsWith("this.")) return false;
    return ts.isIdentifier(value) || /^require\(/.test(value.getText().slice(0, 8)) || (isExported && ts.isPropertyAccessExpression(value));
  }

  /** @param {TS.Node} name */
  symbolOf(name) {
    if (ts.isCallExpression(name)) return this.checker.getTypeAtLocation(name).symbol;
    const symbol = this.checker.getSymbolAtLocation(ts.isElementAccessExpression(name) ? name.argumentExpression : name);
    if (!ts.isElementAccessExpression(name) || ts.isStringLiteralLike(name.argumentExpression)) return symbol;
    // A key that is a constant or a symbol names one property.
    const key = /** @type {any} */ (this.checker.getTypeAtLocation(name.argumentExpression));
    const receiver = this.checker.getApparentType(this.checker.getNonNullableType(this.checker.getTypeAtLocation(name.expression)));
    return receiver.getProperties().find((p) => p.escapedName === (key.escapedName ?? key.value));
  }

  /** @param {TS.Node} node */
  isAny(node) {
    return (this.checker.getTypeAtLocation(node).flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown)) !== 0;
  }

  /**
   * @param {TS.CallLikeExpression} site
   * @param {TS.Node} callee
   */
  call(site, callee) {
    while (ts.isParenthesizedExpression(callee) || ts.isNonNullExpression(callee)) callee = callee.expression;
    const access = ts.isPropertyAccessExpression(callee) || ts.isElementAccessExpression(callee) ? callee : undefined;
    const name = ts.isPropertyAccessExpression(callee) ? callee.name : callee;
    const isKeyword = callee.kind === ts.SyntaxKind.SuperKeyword || callee.kind === ts.SyntaxKind.ThisKeyword;
    /** @type {Targets} */
    const targets = { to: [] };
    let declarations = access || isKeyword || ts.isIdentifier(callee) ? this.declarationsOf(this.symbolOf(callee)) : [];
    if (callee.kind === ts.SyntaxKind.SuperKeyword) {
      const base = ts.findAncestor(site, ts.isClassLike)?.heritageClauses?.[0].types[0].expression;
      declarations = base && !ts.isCallExpression(base) ? this.declarationsOf(this.symbolOf(base)) : [];
    } else if (ts.isFunctionExpression(callee) || (ts.isCallExpression(callee) && callee.expression.getText() === "require")) {
      declarations = ts.isFunctionExpression(callee) ? [callee] : this.declarationsOf(this.symbolOf(callee));
    }
    // Of an intersection's or a merged type's declarations, the call takes one.
    if (declarations.length > 1 && access && !this.checker.getNonNullableType(this.checker.getTypeAtLocation(access.expression)).isUnion()) {
      const chosen = this.checker.getResolvedSignature(site)?.declaration;
      const own = declarations.filter((d) => d === chosen || valueOf(d) === chosen);
      if (chosen && own.length > 0) declarations = own;
    }
    for (const declaration of declarations) this.addCallee(targets, declaration);
    if (declarations.length === 0 && this.isAny(callee)) targets.undecided = true;
    const hasNone = () => targets.to.length === 0 && !targets.outside && !targets.undecided;
    const isHeld = hasNone();
    // A parameter holds whatever its callers pass, though its type be `typeof f`.
    if (isHeld && (access || !declarations.some(ts.isParameter))) this.addHeld(targets, site, callee);
    const at = access || isKeyword || ts.isIdentifier(callee) ? name : site;
    const endLine = at === site || ts.isElementAccessExpression(callee) ? site.getSourceFile().getLineAndCharacterOfPosition(callee.end).line + 1 : undefined;
    // An export may rename its target, so a name from an unknown module says nothing of it.
    const isRenamable = targets.undecided && (!access || Boolean((this.checker.getSymbolAtLocation(access.expression)?.flags ?? 0) & ts.SymbolFlags.Alias));
    let written = ts.isMemberName(name) && !isRenamable ? name.getText() : undefined;
    if (hasNone()) {
      // Nobody knows what this calls, so it has a name that excuses no link.
      targets.undecided = true;
      written = "(a value)";
    }
    const cause = (isHeld ? "held value: " : "") + this.shapeOf(callee);
    return { kind: "calls", line: lineOf(at), end_line: endLine, name: written, from: this.callerOf(site), cause, ...targets };
  }

  /** @param {TS.Node} callee */
  shapeOf(callee) {
    if (!ts.isPropertyAccessExpression(callee)) return ts.isIdentifier(callee) ? "name" : "other callee";
    /** @type {TS.Expression} */
    let receiver = callee.expression;
    while (ts.isParenthesizedExpression(receiver) || ts.isNonNullExpression(receiver)) receiver = receiver.expression;
    if (ts.isPropertyAccessExpression(receiver)) return "method of a property";
    if (ts.isCallExpression(receiver) || ts.isNewExpression(receiver)) return "method of a result";
    if (receiver.kind === ts.SyntaxKind.ThisKeyword || receiver.kind === ts.SyntaxKind.SuperKeyword) return "method of this";
    const declaration = ts.isIdentifier(receiver) ? this.checker.getSymbolAtLocation(receiver)?.declarations?.[0] : undefined;
    if (!declaration) return "method of another expression";
    if (ts.isParameter(declaration)) return declaration.type ? "method of a parameter" : "method of an unannotated parameter";
    return ts.findAncestor(declaration.parent, ts.isFunctionLike) ? "method of a local" : "member of a top-level name";
  }

  /** @param {TS.StringLiteralLike} specifier */
  import(specifier) {
    const files = (this.checker.getSymbolAtLocation(specifier)?.declarations ?? []).filter(ts.isSourceFile).map(pathOf);
    const to = files.filter((file) => scanned.has(file) && file !== pathOf(specifier.getSourceFile())).map((file) => ({ file }));
    // The checker has no symbol for a file that exports nothing, or a package that isn't installed.
    return { kind: "imports", line: lineOf(specifier), to, outside: files.length > to.length, undecided: files.length === 0, cause: "import" };
  }

  /**
   * @param {TS.HeritageClause} clause
   * @param {TS.ExpressionWithTypeArguments} base
   */
  supertype(clause, base) {
    const isType = (/** @type {TS.Node} */ d) => ts.isClassLike(d) || ts.isInterfaceDeclaration(d) || ts.isTypeAliasDeclaration(d);
    const named = this.declarationsOf(this.symbolOf(base.expression));
    const types = named.filter(isType);
    const found = types.length > 0 ? types : (this.checker.getTypeAtLocation(base).symbol?.declarations ?? []).filter(isType);
    const first = found.find(ts.isClassLike) ?? found[0];
    const inside = first && scanned.has(pathOf(first.getSourceFile())) ? this.nameOf(first) : undefined;
    return {
      kind: clause.token === ts.SyntaxKind.ExtendsKeyword ? "extends" : "implements",
      line: lineOf(base),
      from: this.nameOf(clause.parent),
      to: inside ? [inside] : [],
      outside: first !== undefined && !inside,
      undecided: first === undefined,
      cause: ts.isCallExpression(base.expression) ? "base made by a call" : "named base",
    };
  }

  /**
   * Returns the record of a node that is a site.
   * @param {TS.Node} node
   */
  site(node) {
    if (ts.isCallExpression(node)) {
      const [first] = node.arguments;
      const loads = node.expression.kind === ts.SyntaxKind.ImportKeyword || (ts.isIdentifier(node.expression) && node.expression.text === "require");
      return loads && first && ts.isStringLiteralLike(first) ? this.import(first) : this.call(node, node.expression);
    }
    if (ts.isNewExpression(node)) return this.call(node, node.expression);
    if (ts.isTaggedTemplateExpression(node)) return this.call(node, node.tag);
    if (ts.isDecorator(node) && !ts.isCallExpression(node.expression)) return this.call(node, node.expression);
    if (ts.isJsxOpeningLikeElement(node) && !/^[a-z][^.]*$/.test(node.tagName.getText())) return this.call(node, node.tagName);
    if (ts.isExpressionWithTypeArguments(node) && ts.isHeritageClause(node.parent)) {
      return this.nameOf(node.parent.parent) && this.supertype(node.parent, node);
    }
    if (ts.isStringLiteral(node)) {
      const { parent } = node;
      const isImport = ts.isImportDeclaration(parent) || ts.isExportDeclaration(parent) || ts.isExternalModuleReference(parent) || ts.isJSDocImportTag(parent);
      if (isImport || (ts.isLiteralTypeNode(parent) && ts.isImportTypeNode(parent.parent))) return this.import(node);
    }
    return undefined;
  }

  /**
   * Returns the properties of a name that a value of some type may have.
   * @param {TS.Type | undefined} type
   * @param {string} name
   * @param {TS.Node} [literal] the object literal or the attributes, whose discriminants rule out some of a union
   */
  propertiesOf(type, name, literal) {
    if (!type) return [];
    const whole = this.checker.getNonNullableType(type);
    let parts = whole.isUnion() ? whole.types : [whole];
    const fitting = literal && parts.filter((part) => !(/** @type {any} */ (this.checker).isTypeInvalidDueToUnionDiscriminant(part, literal)));
    if (fitting?.length) parts = fitting;
    return parts.flatMap((part) => this.checker.getApparentType(part).getProperty(name)?.declarations ?? []);
  }

  /**
   * Returns the name, the declarations and the accesses of a node that names a property.
   * @param {TS.Node} node
   * @returns {{name: TS.Node, found: TS.Declaration[], kinds: string[], cause: string} | undefined}
   */
  propertyUse(node) {
    const { checker } = this;
    const named = (/** @type {TS.Node} */ name, /** @type {string[]} */ kinds, /** @type {string} */ cause) => {
      return { name, found: this.declarationsOf(checker.getSymbolAtLocation(name)), kinds, cause };
    };
    if (ts.isPropertyAccessExpression(node)) return named(node.name, accessOf(node), this.shapeOf(node).replace(/^\w+/, "field"));
    if (ts.isElementAccessExpression(node) && ts.isStringLiteralLike(node.argumentExpression)) return named(node.argumentExpression, accessOf(node), "quoted name");
    if (ts.isQualifiedName(node)) return named(node.right, ["field_read"], "in a type");
    if (ts.isIndexedAccessTypeNode(node) && ts.isLiteralTypeNode(node.indexType) && ts.isStringLiteral(node.indexType.literal)) {
      return named(node.indexType.literal, ["field_read"], "in a type");
    }
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      const name = node.propertyName ?? node.name;
      return { name, found: this.propertiesOf(checker.getTypeAtLocation(node.parent), textOf(name)), kinds: ["field_read"], cause: "destructuring" };
    }
    const isKey = ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node) || ((ts.isMethodDeclaration(node) || ts.isAccessor(node)) && ts.isObjectLiteralExpression(node.parent));
    if (isKey && /** @type {any} */ (ts).isAssignmentTarget(node.parent)) {
      const source = checker.getTypeOfAssignmentPattern(/** @type {TS.ObjectLiteralExpression} */ (node.parent));
      return { name: node.name, found: this.propertiesOf(source, textOf(node.name)), kinds: ["field_read"], cause: "destructuring" };
    }
    if (isKey || (ts.isJsxAttribute(node) && ts.isIdentifier(node.name))) {
      const literal = /** @type {TS.Expression} */ (node.parent);
      let found = this.propertiesOf(checker.getContextualType(literal), textOf(node.name), literal);
      // A type that was inferred from literals, perhaps from this one, doesn't say what they were checked against.
      if (found.every((d) => ts.isObjectLiteralExpression(d.parent) || ts.isJsxAttributes(d.parent))) found = [];
      return { name: node.name, found, kinds: ["field_write"], cause: isKey ? "key of a literal" : "attribute" };
    }
    return undefined;
  }

  /**
   * Returns the records of a node that may read or write a field.
   * @param {TS.Node} node
   */
  fieldSites(node) {
    const use = this.propertyUse(node);
    if (!use) return [];
    const site = { line: lineOf(use.name), name: textOf(use.name), cause: use.cause };
    const fields = use.found.filter((d) => isField(d) && scanned.has(pathOf(d.getSourceFile())));
    /** @type {object[]} */
    const targets = fields.map((d) => {
      const qualified = ts.isTypeLiteralNode(d.parent) ? nameThroughOwner(d) : undefined;
      return { to: [{ ...this.place(ts.getNameOfDeclaration(d) ?? d, site.name), qualified }], optional: qualified === "" };
    });
    if (fields.length === 0) targets.push({ undecided: use.found.length === 0 });
    return use.kinds.flatMap((kind) => targets.map((target) => ({ kind, ...site, ...target })));
  }

  /** @param {TS.SourceFile} source */
  records(source) {
    const file = pathOf(source);
    const lines = [JSON.stringify({ kind: "file", file })];
    const hasDocTypes = /\.[cm]?jsx?$/.test(file);
    /** @type {TS.Node[]} */
    const stack = [source];
    for (let node; (node = stack.pop()); ) {
      const record = this.site(node);
      for (const each of [...(record ? [record] : []), ...this.fieldSites(node)]) lines.push(JSON.stringify({ file, ...each }));
      /** @type {TS.Node[]} */
      const children = hasDocTypes ? [...(/** @type {any} */ (node).jsDoc ?? [])] : [];
      ts.forEachChild(node, (child) => void children.push(child));
      for (const child of children.reverse()) stack.push(child);
    }
    return lines.join("\n") + "\n";
  }
}

/** @type {TS.CompilerOptions} */
const defaults = {
  strict: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
};

/** @type {Map<TS.ParsedCommandLine | undefined, string[]>} */
const programs = new Map();
for (const file of scanned) {
  const absolute = path.join(root, file);
  const config = configOf(absolute);
  programs.set(config, programs.get(config) ?? []);
  programs.get(config)?.push(absolute);
}
for (const [config, files] of programs) {
  const options = { ...(config?.options ?? defaults), allowJs: true, noEmit: true, allowImportingTsExtensions: true };
  const declarations = (config?.fileNames ?? []).filter((file) => file.endsWith(".d.ts"));
  const program = ts.createProgram([...files, ...declarations], options);
  const oracle = new Oracle(program);
  for (const file of files) {
    const source = program.getSourceFile(file);
    if (source) process.stdout.write(oracle.records(source));
  }
}
