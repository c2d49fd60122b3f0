package csharp

import "strings"

var keywords = map[string]string{
	"Boolean": "bool", "Byte": "byte", "SByte": "sbyte", "Char": "char", "Decimal": "decimal", "Double": "double",
	"Single": "float", "Int16": "short", "Int32": "int", "Int64": "long", "UInt16": "ushort", "UInt32": "uint",
	"UInt64": "ulong", "IntPtr": "nint", "UIntPtr": "nuint", "Object": "object", "String": "string", "dynamic": "dynamic",
}

// standardTypes gives the namespaces of those that signatures commonly use. A using directive
// doesn't say which names it brings, so any other outside type counts as unresolved.
var standardTypes = byName(map[string]string{
	"System": `Action ArgumentException ArraySegment AsyncCallback Attribute Comparison DateOnly DateTime DateTimeKind
		DateTimeOffset DayOfWeek Delegate Enum EventArgs EventHandler Exception FormattableString Func Guid IAsyncDisposable
		IAsyncResult ICloneable IComparable IConvertible IDisposable IEquatable IFormatProvider IFormattable IObservable
		IObserver IProgress IServiceProvider Index InvalidOperationException Lazy Memory Predicate Range ReadOnlyMemory
		ReadOnlySpan Span StringComparison TimeOnly TimeProvider TimeSpan Tuple Type TypeCode Uri Version Array`,

	"System.Collections.Generic": `Dictionary HashSet IAsyncEnumerable IAsyncEnumerator ICollection IComparer IDictionary
		IEnumerable IEnumerator IEqualityComparer IList
		IReadOnlyCollection IReadOnlyDictionary IReadOnlyList IReadOnlySet ISet KeyValuePair List Queue Stack`,
	"System.Collections.ObjectModel": "Collection KeyedCollection ReadOnlyCollection",
	"System.Globalization":           "CultureInfo",
	"System.IO":                      "FileInfo IOException Stream TextReader TextWriter",
	"System.Linq":                    "IGrouping ILookup IQueryable",
	"System.Linq.Expressions":        "Expression LambdaExpression",
	"System.Net":                     "HttpStatusCode IPAddress",
	"System.Net.Http":                "HttpClient HttpContent HttpMessageHandler HttpMethod HttpRequestMessage HttpResponseMessage",
	"System.Reflection":              "Assembly ConstructorInfo MemberInfo MethodInfo ParameterInfo PropertyInfo",
	"System.Runtime.Serialization":   "SerializationInfo StreamingContext",
	"System.Text":                    "Encoding StringBuilder",
	"System.Threading":               "CancellationToken",
	"System.Threading.Tasks":         "Task ValueTask",
})

func byName(namespaces map[string]string) map[string]string {
	types := map[string]string{}
	for namespace, names := range namespaces {
		for name := range strings.FieldsSeq(names) {
			types[name] = namespace
		}
	}
	return types
}
