package accuracy

import (
	"reflect"
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
)

// pythonProject has one call that only jedi follows, in hidden, and a file that it can't read.
const pythonProject = `
-- shop/__init__.py --
from .cart import Cart
-- shop/cart.py --
class Base:
    def größe(self): ...

class Cart(Base):
    @property
    def first(self):
        return Base()
-- main.py --
import os
from shop import Cart, cart

make = Cart

def logged(function):
    return function

@logged
def run(unknown):
    unknown.größe()
    make()
    return "é", cart.Cart().first.größe()

def hidden():
    found = getattr(Cart(), "grö" + "ße")
    found()
-- old.py --
import main
print "old"
`

func TestPythonOracle(t *testing.T) {
	testkit.Need(t, "python3 with jedi", "python3", "-c", "import jedi")
	root, graph := buildProject(t, pythonProject)
	report := measure(t, root, graph)
	got := map[string][5]int{}
	for _, s := range report.Scores {
		got[s.Relation] = [5]int{s.Right, s.Claimed, s.Found, s.Expected, s.Apart.UncompiledLinks}
	}
	want := map[string][5]int{"calls": {6, 6, 5, 6, 0}, "imports": {4, 4, 3, 3, 1}, "extends": {1, 1, 1, 1, 0}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, report)
	}
}
