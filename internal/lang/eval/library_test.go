package eval_test

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func TestALibraryIsParsedOnceAndOnlyWhenAskedFor(t *testing.T) {
	var parsed []string
	libraries := eval.Libraries{
		Files: fstest.MapFS{"libraries/@scope/store.txt": {Data: []byte("store")}, "libraries/orm.txt": {Data: []byte("orm")}},
		Extract: func(source []byte) *facts.File {
			parsed = append(parsed, string(source))
			return facts.NewBuilder().Finish()
		},
	}
	if !libraries.Has("orm") || libraries.Has("@scope") || libraries.Unit("other") != nil {
		t.Error("the libraries are not those of the files")
	}
	store := libraries.Unit("@scope/store")
	if store != libraries.Unit("@scope/store") || !store.IsPrelude() || store.Library() != "@scope/store" {
		t.Errorf("got %+v, want one prelude of that name", store)
	}
	if !slices.Equal(parsed, []string{"store"}) {
		t.Errorf("parsed %q", parsed)
	}
}
