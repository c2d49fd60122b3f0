// Says what Roslyn makes of the calls, usings and supertypes of a tree, as the records of oracle.go.
//
// Each csproj is one compilation of the files below it, against the running framework and the
// projects that it refers to. What a missing package or a branch of an #if hides is undecided.
using System.Text.Json;
using System.Text.Json.Serialization;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var root = args[0];
var json = new JsonSerializerOptions { PropertyNamingPolicy = JsonNamingPolicy.SnakeCaseLower, DefaultIgnoreCondition = JsonIgnoreCondition.WhenWritingDefault };
var framework = Directory.GetFiles(Path.GetDirectoryName(typeof(object).Assembly.Location)!, "*.dll")
    .Where(dll => !dll.Contains(".Native.")).Select(dll => (MetadataReference)MetadataReference.CreateFromFile(dll)).ToList();
var symbols = Enumerable.Range(5, Environment.Version.Major - 4).Select(major => $"NET{major}_0_OR_GREATER")
    .Concat(["NET", "NETCOREAPP", "NETCOREAPP2_0_OR_GREATER", "NETCOREAPP2_1_OR_GREATER", "NETCOREAPP3_0_OR_GREATER", "NETCOREAPP3_1_OR_GREATER"]).ToList();
var sources = Console.In.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries).ToLookup(file => ProjectOf(Path.GetDirectoryName(Path.Combine(root, file))!));
var compilations = new Dictionary<string, CSharpCompilation?>();

foreach (var project in sources)
{
    var compilation = Compile(project.Key)!;
    foreach (var tree in compilation.SyntaxTrees.Where(tree => tree.FilePath != ""))
    {
        Report(compilation.GetSemanticModel(tree));
    }
}

string ProjectOf(string folder) =>
    Directory.GetFiles(folder, "*.csproj").Order().FirstOrDefault() ?? (folder.Length <= root.Length ? "" : ProjectOf(Path.GetDirectoryName(folder)!));

string BuildText(string project)
{
    var text = project == "" ? "" : File.ReadAllText(project);
    for (var folder = Path.GetDirectoryName(project); folder?.Length >= root.Length; folder = Path.GetDirectoryName(folder))
    {
        text += string.Concat(Directory.GetFiles(folder, "Directory.Build.*").Select(File.ReadAllText));
    }
    return text;
}

IEnumerable<string> Matches(string text, string pattern) => Regex.Matches(text, pattern).Select(match => match.Groups[1].Value);

CSharpCompilation? Compile(string project)
{
    if (!compilations.TryAdd(project, null))
    {
        return compilations[project];
    }
    var text = BuildText(project);
    var defined = Matches(text, "<DefineConstants>([^<]*)<").SelectMany(list => list.Split(';', StringSplitOptions.TrimEntries)).Where(SyntaxFacts.IsValidIdentifier);
    var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: symbols.Concat(defined));
    var usings = Matches(text, "<Using Include=\"([^\"]+)\"\\s*/>");
    if (Regex.IsMatch(text, "<ImplicitUsings>(enable|true)"))
    {
        usings = usings.Concat(["System", "System.Collections.Generic", "System.IO", "System.Linq", "System.Net.Http", "System.Threading", "System.Threading.Tasks"]);
    }
    var trees = sources[project].Select(file => CSharpSyntaxTree.ParseText(File.ReadAllText(Path.Combine(root, file)), options, file))
        .Append(CSharpSyntaxTree.ParseText(string.Concat(usings.Select(name => $"global using {name};")), options));
    var needed = Matches(text, "<ProjectReference Include=\"([^\"]+)\"").Select(path => Path.GetFileName(path.Replace('\\', '/')))
        .SelectMany(name => sources.Where(other => Path.GetFileName(other.Key) == name)).Select(other => Compile(other.Key)).OfType<CSharpCompilation>()
        .SelectMany(other => other.References.OfType<CompilationReference>().Select(further => further.Compilation).Append(other)).Distinct().ToList();
    return compilations[project] = CSharpCompilation.Create(project == "" ? "loose" : Path.GetFileNameWithoutExtension(project), trees,
        framework.Concat(needed.Select(other => other.ToMetadataReference())), new CSharpCompilationOptions(OutputKind.DynamicallyLinkedLibrary, allowUnsafe: true));
}

void Write(Record record) => Console.WriteLine(JsonSerializer.Serialize(record, json));

void Report(SemanticModel model)
{
    var file = model.SyntaxTree.FilePath;
    Write(new Record("file", file));
    foreach (var skipped in model.SyntaxTree.GetRoot().DescendantTrivia().Where(trivia => trivia.IsKind(SyntaxKind.DisabledTextTrivia)))
    {
        var (first, last) = Lines(skipped.GetLocation());
        Write(new Record("left_out", file, first, last - 1));
        Write(new Record("calls", file, first, last - 1, Undecided: true));
        Write(new Record("imports", file, first, last - 1, Undecided: true));
    }
    foreach (var node in model.SyntaxTree.GetRoot().DescendantNodes())
    {
        switch (node)
        {
            case InvocationExpressionSyntax { Expression: IdentifierNameSyntax { Identifier.Text: "nameof" } }:
                break;
            case InvocationExpressionSyntax call:
                Call(model, call, call.Expression switch
                {
                    MemberAccessExpressionSyntax access => access.Name,
                    MemberBindingExpressionSyntax binding => binding.Name,
                    var other => other,
                });
                break;
            case ObjectCreationExpressionSyntax creation:
                Call(model, creation, creation.Type);
                break;
            case ImplicitObjectCreationExpressionSyntax or ConstructorInitializerSyntax or PrimaryConstructorBaseTypeSyntax:
                Call(model, node, node);
                break;
        }
        if (node is UsingDirectiveSyntax directive)
        {
            Using(model, directive);
        }
        if (node is BaseTypeSyntax { Parent.Parent: TypeDeclarationSyntax subtype } written)
        {
            var (first, last) = Lines(subtype.GetLocation());
            var supertype = model.GetTypeInfo(written.Type).Type;
            var kind = supertype?.TypeKind == TypeKind.Interface && subtype is not InterfaceDeclarationSyntax ? "implements" : "extends";
            Write(Aimed(new Record(kind, file, first, last, From: PlaceOf(subtype)), supertype));
        }
    }
}

void Using(SemanticModel model, UsingDirectiveSyntax directive)
{
    var (first, last) = Lines(directive.GetLocation());
    var record = new Record("imports", model.SyntaxTree.FilePath, first, last);
    var named = model.GetSymbolInfo(directive.NamespaceOrType).Symbol;
    if (named is INamespaceSymbol space)
    {
        var folders = space.GetTypeMembers().SelectMany(type => type.DeclaringSyntaxReferences).Select(reference => Path.GetDirectoryName(reference.SyntaxTree.FilePath));
        var isOutside = space.Locations.Any(at => at.IsInMetadata);
        Write(record with { To = [.. folders.Distinct().Select(folder => new Place(Package: folder == "" ? "." : folder))], Outside = isOutside, Optional = isOutside });
        return;
    }
    record = Aimed(record, named);
    Write(record with { To = record.To?.Where(place => place.File != record.File).Select(place => new Place(place.File)).ToArray() });
}

void Call(SemanticModel model, SyntaxNode call, SyntaxNode name)
{
    var (first, last) = Lines(name.GetLocation());
    var record = new Record("calls", model.SyntaxTree.FilePath, first, last, (name as SimpleNameSyntax)?.Identifier.ValueText,
        call.Ancestors().Where(node => node is not BaseTypeDeclarationSyntax).Select(PlaceOf).FirstOrDefault(place => place != null), Cause: call.Kind().ToString());
    var hasUnknownArgument = call.ChildNodes().OfType<ArgumentListSyntax>().SelectMany(list => list.Arguments)
        .Any(argument => model.GetTypeInfo(argument.Expression).Type?.TypeKind == TypeKind.Error);
    Write(model.GetSymbolInfo(call).Symbol switch
    {
        IMethodSymbol { MethodKind: MethodKind.Constructor } constructor => Aimed(record, constructor.ContainingType),
        IMethodSymbol { MethodKind: MethodKind.DelegateInvoke } => model.GetSymbolInfo(name).Symbol is IFieldSymbol { IsStatic: true } field ? Aimed(record with { Optional = true }, field) : record,
        IMethodSymbol method when !hasUnknownArgument => Aimed(record with { Cause = method.MethodKind.ToString() }, method.ReducedFrom ?? method),
        _ => Aimed(record, null),
    });
}

Record Aimed(Record record, ISymbol? target)
{
    if (target is null or ITypeSymbol { TypeKind: TypeKind.Error })
    {
        return record with { Undecided = true };
    }
    target = target.OriginalDefinition;
    var places = ((target as IMethodSymbol)?.PartialImplementationPart ?? target).DeclaringSyntaxReferences.Select(reference => reference.GetSyntax())
        .Select(node => node is VariableDeclaratorSyntax variable ? new Place(node.SyntaxTree.FilePath, Lines(node.GetLocation()).First, variable.Identifier.ValueText) : PlaceOf(node))
        .OfType<Place>().Where(_ => !target.IsImplicitlyDeclared).OrderBy(place => Path.GetFileNameWithoutExtension(place.File) != place.Name).ToList();
    return places.Count == 0 ? record with { Outside = true } : record with { To = [places[0]] }; // the graph lets one part stand for a partial type
}

Place? PlaceOf(SyntaxNode node)
{
    var name = node switch
    {
        BaseTypeDeclarationSyntax type => type.Identifier.ValueText,
        DelegateDeclarationSyntax type => type.Identifier.ValueText,
        MethodDeclarationSyntax method => method.Identifier.ValueText,
        LocalFunctionStatementSyntax function => function.Identifier.ValueText,
        ConstructorDeclarationSyntax constructor => constructor.Identifier.ValueText,
        PropertyDeclarationSyntax property => property.Identifier.ValueText,
        EventDeclarationSyntax declared => declared.Identifier.ValueText,
        DestructorDeclarationSyntax => "Finalize",
        IndexerDeclarationSyntax => "this[]",
        OperatorDeclarationSyntax declared => "operator" + declared.CheckedKeyword.Text + declared.OperatorToken.Text,
        ConversionOperatorDeclarationSyntax conversion => conversion.ImplicitOrExplicitKeyword.Text == "implicit" ? "op_Implicit" : "op_Explicit",
        _ => null,
    };
    return name == null ? null : new Place(node.SyntaxTree.FilePath, Lines(node.GetLocation()).Last, name);
}

(int First, int Last) Lines(Location location) => (location.GetLineSpan().StartLinePosition.Line + 1, location.GetLineSpan().EndLinePosition.Line + 1);

record Place(string? File = null, int Line = 0, string? Name = null, string? Package = null);

record Record(string Kind, string File, int Line = 0, int EndLine = 0, string? Name = null, Place? From = null, Place[]? To = null,
    bool Optional = false, bool Outside = false, bool Undecided = false, string? Cause = null);
