import com.sun.source.tree.AssignmentTree;
import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.CompoundAssignmentTree;
import com.sun.source.tree.ExpressionTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.ImportTree;
import com.sun.source.tree.MemberSelectTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/**
 * Says what javac makes of the calls, imports, supertypes and fields of a tree, as the records of oracle.go.
 * It runs no annotation processor and writes no class. What a missing library hides is undecided.
 */
final class JavaOracle extends TreePathScanner<Void, Void> {
  private final PrintStream out = new PrintStream(new java.io.BufferedOutputStream(System.out), false, StandardCharsets.UTF_8);
  private final Path root;
  private final Trees trees;
  /** What the source spells out, as javac adds constructors and calls to its trees. */
  private final Set<Tree> written = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Map<Element, String> places = new HashMap<>();
  private final Map<String, Set<String>> foldersOfPackage = new HashMap<>();

  private JavaOracle(Path root, Trees trees) {
    this.root = root;
    this.trees = trees;
  }

  public static void main(String[] args) throws IOException {
    Path root = Path.of(args[0]);
    List<Path> files = new ArrayList<>();
    Matcher quoted = Pattern.compile("\"([^\"]*)\"").matcher(new String(System.in.readAllBytes(), StandardCharsets.UTF_8));
    while (quoted.find()) {
      if (!quoted.group(1).endsWith("module-info.java")) {
        files.add(root.resolve(quoted.group(1)));
      }
    }
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    StandardJavaFileManager manager = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    List<String> options = List.of("-proc:none", "-implicit:none", "-Xmaxerrs", "1000000", "-XDshould-stop.ifError=FLOW", "-sourcepath", "");
    JavacTask task = (JavacTask) compiler.getTask(null, manager, problem -> {}, options, null, manager.getJavaFileObjectsFromPaths(files));
    JavaOracle oracle = new JavaOracle(root, Trees.instance(task));
    Iterable<? extends CompilationUnitTree> units = task.parse();
    units.forEach(oracle::noteWritten);
    task.analyze();
    units.forEach(oracle::notePlaces);
    units.forEach(unit -> oracle.scan(unit, null));
    oracle.out.flush();
  }

  private void noteWritten(CompilationUnitTree unit) {
    foldersOfPackage.computeIfAbsent(String.valueOf(unit.getPackageName()), name -> new TreeSet<>()).add(folderOf(unit));
    new TreePathScanner<Void, Void>() {
      @Override
      public Void scan(Tree tree, Void nothing) {
        if (tree instanceof MethodTree || tree instanceof MethodInvocationTree) {
          written.add(tree);
        }
        return super.scan(tree, nothing);
      }
    }.scan(unit, null);
  }

  private void notePlaces(CompilationUnitTree unit) {
    new TreePathScanner<Void, Void>() {
      @Override
      public Void visitClass(ClassTree tree, Void nothing) {
        if (trees.getElement(getCurrentPath()) instanceof TypeElement type && tree.getSimpleName().length() > 0) {
          places.put(type, place(unit, tree, tree.getSimpleName()));
          for (Tree member : tree.getMembers()) {
            type.getRecordComponents().stream()
                .filter(component -> member instanceof VariableTree field && field.getName().equals(component.getSimpleName()))
                .forEach(component -> places.put(component.getAccessor(), place(unit, member, component.getSimpleName())));
          }
        }
        return super.visitClass(tree, nothing);
      }

      @Override
      public Void visitVariable(VariableTree tree, Void nothing) {
        Element field = trees.getElement(getCurrentPath());
        if (field != null && field.getKind() == ElementKind.FIELD && !field.getModifiers().contains(Modifier.STATIC)) {
          places.put(field, place(unit, tree, tree.getName()));
        }
        return super.visitVariable(tree, nothing);
      }

      @Override
      public Void visitMethod(MethodTree tree, Void nothing) {
        if (written.contains(tree)) {
          places.put(trees.getElement(getCurrentPath()), placeOfMethod(getCurrentPath()));
        }
        return super.visitMethod(tree, nothing);
      }
    }.scan(unit, null);
  }

  private String fileOf(CompilationUnitTree unit) {
    return root.relativize(Path.of(unit.getSourceFile().toUri())).toString().replace('\\', '/');
  }

  private String folderOf(CompilationUnitTree unit) {
    String file = fileOf(unit);
    return file.contains("/") ? file.substring(0, file.lastIndexOf('/')) : ".";
  }

  private long lineOf(CompilationUnitTree unit, Tree tree, boolean end) {
    long at = end ? trees.getSourcePositions().getEndPosition(unit, tree) : trees.getSourcePositions().getStartPosition(unit, tree);
    return at < 0 ? 0 : unit.getLineMap().getLineNumber(at);
  }

  private static String quote(Object text) {
    return '"' + text.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private String place(CompilationUnitTree unit, Tree tree, CharSequence name) {
    return "{\"file\":" + quote(fileOf(unit)) + ",\"line\":" + lineOf(unit, tree, false) + ",\"name\":" + quote(name) + "}";
  }

  private String placeOfMethod(TreePath path) {
    MethodTree method = (MethodTree) path.getLeaf();
    boolean constructs = method.getName().contentEquals("<init>");
    return place(path.getCompilationUnit(), method, constructs ? ((ClassTree) path.getParentPath().getLeaf()).getSimpleName() : method.getName());
  }

  /** Writes a record. To is a list of places, "" for a target outside the tree, or null where javac doesn't know. */
  private void record(String kind, Tree site, String from, String to, String more) {
    CompilationUnitTree unit = getCurrentPath().getCompilationUnit();
    long first = lineOf(unit, site, false);
    long last = Math.max(first, lineOf(unit, site, true));
    out.println("{\"kind\":\"" + kind + "\",\"file\":" + quote(fileOf(unit)) + ",\"line\":" + (site instanceof MemberSelectTree ? last : first)
        + ",\"end_line\":" + last + (from == null ? "" : ",\"from\":" + from)
        + (to == null ? ",\"undecided\":true" : to.isEmpty() ? ",\"outside\":true" : ",\"to\":[" + to + "]") + more + "}");
  }

  private String targetOf(Element element) {
    return element == null || element.asType().getKind() == TypeKind.ERROR ? null : places.getOrDefault(element, "");
  }

  private Element elementOf(Tree child) {
    return trees.getElement(new TreePath(getCurrentPath(), child));
  }

  private void call(Tree site, Element callee, String cause) {
    String from = null;
    for (TreePath path = getCurrentPath(); path != null && from == null; path = path.getParentPath()) {
      if (path.getLeaf() instanceof MethodTree && written.contains(path.getLeaf())) {
        from = placeOfMethod(path);
      }
    }
    String name = site instanceof MemberSelectTree select ? select.getIdentifier().toString() : site.toString();
    boolean named = !name.equals("super") && !name.equals("this") && name.chars().allMatch(Character::isJavaIdentifierPart);
    record("calls", site, from, targetOf(callee), (named ? ",\"name\":" + quote(name) : "") + ",\"cause\":" + quote(cause));
  }

  @Override
  public Void visitCompilationUnit(CompilationUnitTree unit, Void nothing) {
    out.println("{\"kind\":\"file\",\"file\":" + quote(fileOf(unit)) + "}");
    return super.visitCompilationUnit(unit, nothing);
  }

  @Override
  public Void visitImport(ImportTree tree, Void nothing) {
    if (tree.getQualifiedIdentifier() instanceof MemberSelectTree select) {
      boolean starred = select.getIdentifier().contentEquals("*");
      Element named = elementOf(tree.isStatic() || starred ? select.getExpression() : select);
      TreePath declared = named instanceof TypeElement && places.containsKey(named) ? trees.getPath(named) : null;
      List<String> to = new ArrayList<>();
      if (declared == null) {
        foldersOfPackage.getOrDefault(starred ? select.getExpression().toString() : "", Set.of()).forEach(folder -> to.add("{\"package\":" + quote(folder) + "}"));
      } else if (declared.getCompilationUnit() != getCurrentPath().getCompilationUnit()) {
        to.add("{\"file\":" + quote(fileOf(declared.getCompilationUnit())) + "}");
      }
      record("imports", tree, null, String.join(",", to), "");
    }
    return null;
  }

  @Override
  public Void visitClass(ClassTree tree, Void nothing) {
    Element type = trees.getElement(getCurrentPath());
    if (places.containsKey(type)) {
      if (tree.getExtendsClause() != null) {
        record("extends", tree, places.get(type), targetOf(elementOf(tree.getExtendsClause())), "");
      }
      for (Tree base : tree.getImplementsClause()) {
        record(type.getKind().isInterface() ? "extends" : "implements", tree, places.get(type), targetOf(elementOf(base)), "");
      }
    }
    return super.visitClass(tree, nothing);
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree tree, Void nothing) {
    if (written.contains(tree)) {
      ExpressionTree select = tree.getMethodSelect();
      Element callee = elementOf(select);
      String cause = select instanceof IdentifierTree ? "unqualified call" : "call on " + ((MemberSelectTree) select).getExpression().getKind();
      if (!(callee instanceof ExecutableElement) || tree.getArguments().stream().anyMatch(this::isErroneous)) {
        callee = null; // with an argument of an unknown type, javac's choice of overload is a guess
      } else if (callee.getKind() == ElementKind.CONSTRUCTOR) {
        callee = callee.getEnclosingElement();
      }
      call(select, callee, cause);
    }
    return super.visitMethodInvocation(tree, nothing);
  }

  @Override
  public Void visitIdentifier(IdentifierTree tree, Void nothing) {
    field(tree, tree.getName(), "plain name");
    return null;
  }

  @Override
  public Void visitMemberSelect(MemberSelectTree tree, Void nothing) {
    field(tree, tree.getIdentifier(), "field of " + tree.getExpression().getKind());
    return super.visitMemberSelect(tree, nothing);
  }

  /** Records a name that is an instance field of the tree, or that javac can't resolve. A static field is a variable. */
  private void field(Tree site, CharSequence name, String cause) {
    Element element = trees.getElement(getCurrentPath());
    boolean known = element != null && element.getKind() == ElementKind.FIELD && places.containsKey(element);
    if (!known && targetOf(element) != null) {
      return;
    }
    TreePath path = getCurrentPath();
    while (path.getParentPath().getLeaf().getKind() == Tree.Kind.PARENTHESIZED) {
      path = path.getParentPath();
    }
    Tree parent = path.getParentPath().getLeaf();
    boolean assigned = parent instanceof AssignmentTree assignment && assignment.getVariable() == path.getLeaf();
    boolean updated = parent instanceof CompoundAssignmentTree compound && compound.getVariable() == path.getLeaf()
        || parent.getKind().name().endsWith("CREMENT");
    String to = known ? places.get(element) : null;
    String more = ",\"name\":" + quote(name) + ",\"cause\":" + quote(cause);
    if (!assigned) {
      record("field_read", site, null, to, more);
    }
    if (assigned || updated) {
      record("field_write", site, null, to, more);
    }
  }

  private boolean isErroneous(Tree argument) {
    TypeMirror type = trees.getTypeMirror(new TreePath(getCurrentPath(), argument));
    return type == null || type.getKind() == TypeKind.ERROR;
  }

  @Override
  public Void visitNewClass(NewClassTree tree, Void nothing) {
    TreePath parent = getCurrentPath().getParentPath();
    if (!(parent.getLeaf() instanceof VariableTree && trees.getElement(parent) != null && trees.getElement(parent).getKind() == ElementKind.ENUM_CONSTANT)) {
      call(tree.getIdentifier(), elementOf(tree.getIdentifier()), tree.getClassBody() == null ? "construction" : "anonymous class");
    }
    return super.visitNewClass(tree, nothing);
  }
}
