package eval

import (
	"maps"
	"reflect"
	"testing"

	"github.com/compass-graph/compass/internal/lang/facts"
)

type bareRules struct {
	Rules
}

func (bareRules) Offer(*Unit, *Offers) {}

func (bareRules) Traits() Traits { return Traits{} }

func (bareRules) Finish(*Evaluator) {}

func TestABugInARuleCostsOneSite(t *testing.T) {
	b := facts.NewBuilder()
	callee := b.Declare(facts.Decl{Name: "f", Kind: facts.Function})
	b.Refer(facts.Calls, facts.Root, b.Call(b.Name("bareRules has no Name", 0), 0), 2)
	b.Refer(facts.Calls, facts.Root, b.Call(b.Declared(callee), 0), 3)
	got := Resolve(NewUnit("a.x", "x", b.Finish(), bareRules{}), nil)
	if len(got.Diagnostics) != 1 || got.Diagnostics[0].Line != 2 || got.Calls.Resolved != 1 {
		t.Errorf("got %+v and %+v", got.Diagnostics, got.Calls)
	}
}

// A field added to Decl must be digested, or be listed here as unobservable.
func TestSurfaceCoversEveryObservableField(t *testing.T) {
	unobservable := map[string]bool{"Line": true, "EndLine": true, "Signature": true, "Doc": true}
	surface := func(change func(*facts.Decl)) map[Question]Answer {
		b := facts.NewBuilder()
		b.Declare(facts.Decl{Name: "outer", Kind: facts.Namespace})
		id := b.Declare(facts.Decl{Name: "a", Kind: facts.Function})
		file := b.Finish()
		change(&file.Decls[id])
		return Surface(NewUnit("a.x", "x", file, bareRules{}))
	}
	original := surface(func(*facts.Decl) {})
	for field := range reflect.TypeFor[facts.Decl]().Fields() {
		changed := surface(func(d *facts.Decl) {
			switch v := reflect.ValueOf(d).Elem().FieldByIndex(field.Index); {
			case v.CanInt():
				v.SetInt(v.Int() + 1)
			case v.CanUint():
				v.SetUint(v.Uint() + 1)
			case v.Kind() == reflect.String:
				v.SetString("other")
			case v.Kind() == reflect.Pointer:
				v.Set(reflect.New(v.Type().Elem()))
			default:
				v.Set(reflect.MakeSlice(v.Type(), 1, 1))
			}
		})
		if same := maps.Equal(original, changed); same != unobservable[field.Name] {
			t.Errorf("after a change of %s, the surface is the same: %t", field.Name, same)
		}
	}
}
