package accuracy

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
)

// rustProject has one call that only rust-analyzer follows, in hidden, and a twin that it doesn't compile.
const rustProject = `
-- Cargo.toml --
[package]
name = "shop"
version = "0.1.0"
edition = "2021"
-- src/cart.rs --
pub trait Sum { fn größe(&self) -> u8; }
pub trait Full: Sum {}
pub struct Cart(pub u8);
impl Sum for Cart { fn größe(&self) -> u8 { 1 } }
-- src/lib.rs --
mod cart;
use cart::{Cart, Sum};
use std::mem;

macro_rules! cart { () => { Cart(1) } }

#[cfg(all())]
fn twin() {}
#[cfg(any())]
fn twin() {}

pub fn run(make: fn()) {
    // twin() is called below
    make();
    let _ = ("é", Cart(2).größe(), mem::size_of::<Cart>());
    twin();
}

pub fn hidden() -> u8 { cart!().größe() }
`

func TestRustOracle(t *testing.T) {
	testkit.Need(t, "rust-analyzer", "rust-analyzer", "--version")
	root, graph := buildProject(t, rustProject)
	report := measure(t, root, graph)
	got := map[string][5]int{}
	for _, s := range report.Scores {
		got[s.Relation] = [5]int{s.Right, s.Claimed, s.Found, s.Expected, s.Apart.UncompiledLinks}
	}
	want := map[string][5]int{"calls": {3, 3, 2, 3, 1}, "imports": {2, 2, 1, 1, 0}, "extends": {1, 1, 1, 1, 0}, "implements": {1, 1, 1, 1, 0}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, report)
	}
	if _, err := os.Stat(filepath.Join(root, "Cargo.lock")); err == nil {
		t.Error("the oracle wrote to the tree")
	}
}

func TestRustTokensKeepLiteralsWhole(t *testing.T) {
	var got []string
	for _, token := range rustTokens(`/* a /* b() */ */ r#fn::<'a>(r#"x")"#, '"', '\'', "\"(") // c()`) {
		got = append(got, token.text)
	}
	want := []string{"fn", "::", "<", "'a", ">", "(", `r#"x")"#`, ",", `'"'`, ",", `'\''`, ",", `"\"("`, ")"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
