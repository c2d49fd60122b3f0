package accuracy

import (
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
)

// cSharpProject has one call that only Roslyn follows, one overload that only Roslyn
// rules out, one call into a package that is missing, and a branch that isn't compiled.
const cSharpProject = `
-- Shop/Shop.csproj --
<Project Sdk="Microsoft.NET.Sdk" />
-- Shop/Cart.cs --
namespace Shop;

public class Base { }
public interface IPriced { int Price { get; } }

public class Cart : Base, IPriced
{
    public int Price => Count();
    public int Count() => 1;
    public void Put(int n) { }
    public void Put(string s) { }
#if OLD
    void Legacy() => Count();
#endif
}
-- App/App.csproj --
<Project Sdk="Microsoft.NET.Sdk"><ItemGroup><ProjectReference Include="../Shop/Shop.csproj" /></ItemGroup></Project>
-- App/Main.cs --
using Shop;

class Main
{
    int Hidden(System.Runtime.CompilerServices.StrongBox<Cart> box) => box.Value.Count();
    void Unsure() => new Cart().Put(System.Environment.UserName);
    void Missing(Far.Away away) => away.Go();
}
`

func TestCSharpOracle(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "the .NET SDK", "dotnet", "--version")
	expectScores(t, cSharpProject, map[string][5]int{
		"calls": {3, 4, 3, 4, 2}, "imports": {1, 1, 1, 1, 1}, "extends": {1, 1, 1, 1, 0}, "implements": {1, 1, 1, 1, 0},
	})
}
