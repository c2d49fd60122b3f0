package accuracy

import (
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
)

// javaProject has one call that only javac follows, one overload that only javac
// rules out, and one call into a library that is missing.
const javaProject = `
-- shop/Cart.java --
package shop;

public class Cart extends Base implements Priced {
    public int price() { return new Tag("größe").label().length(); }
    public void put(int n) {}
    public void put(String s) {}
}

class Base {}

interface Priced { int price(); }

record Tag(String label) {}
-- app/Main.java --
package app;

import java.util.concurrent.Exchanger;
import shop.Cart;

class Main {
    void hidden(Exchanger<Cart> swap) throws Exception { swap.exchange(null).price(); }
    void unsure(Cart cart) { cart.put(java.util.Currency.getInstance("EUR").getSymbol()); }
    void missing(org.far.Away away) { away.go(); }
}
`

func TestJavaOracle(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "a JDK", "javac", "-version")
	expectScores(t, javaProject, map[string][5]int{
		"calls": {3, 4, 3, 4, 1}, "imports": {2, 2, 1, 1, 0}, "extends": {1, 1, 1, 1, 0}, "implements": {1, 1, 1, 1, 0},
	})
}
