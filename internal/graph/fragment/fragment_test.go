package fragment

import (
	"reflect"
	"slices"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
)

// filled gives every field a value of its own, so that the codec can't miss a new one.
func filled[T any](salt int) (record T) {
	value := reflect.ValueOf(&record).Elem()
	for i := range value.NumField() {
		switch field := value.Field(i); field.Kind() {
		case reflect.String:
			field.SetString(value.Type().Field(i).Name + string(rune('a'+salt)))
		case reflect.Bool:
			field.SetBool(true)
		case reflect.Slice:
			field.Set(reflect.ValueOf([]int{salt, 300 + salt}))
		default:
			field.Set(reflect.ValueOf(100*salt - i).Convert(field.Type()))
		}
	}
	return record
}

func sample() *graphdoc.Fragment {
	return &graphdoc.Fragment{
		Nodes:       []graphdoc.Node{filled[graphdoc.Node](1), {ID: "a#T.m", Label: "T.m", Name: "m", Doc: "\xff"}, {}},
		Links:       []graphdoc.Link{filled[graphdoc.Link](2), filled[graphdoc.Link](2), {}, filled[graphdoc.Link](3)},
		SharedNodes: []graphdoc.Node{filled[graphdoc.Node](4)},
		SharedLinks: []graphdoc.Link{filled[graphdoc.Link](5)},
	}
}

func TestRoundTrip(t *testing.T) {
	for _, want := range []*graphdoc.Fragment{sample(), {}} {
		data := Encode(want)
		if got, err := Decode(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, want)
		}
		if nodes, err := DecodeNodes(data); err != nil || !slices.Equal(nodes, want.Nodes) {
			t.Errorf("nodes: got %+v, %v", nodes, err)
		}
		var links []graphdoc.Link
		err := EachLink(data, func(l *graphdoc.Link) {
			links = append(links, *l)
			links[len(links)-1].Lines = append([]int(nil), l.Lines...)
		})
		if err != nil || !reflect.DeepEqual(links, want.Links) {
			t.Errorf("links: got %+v, %v", links, err)
		}
		for size := range data {
			if _, err := Decode(data[:size]); err == nil {
				t.Errorf("the first %d bytes decode", size)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(Encode(sample()))
	f.Fuzz(func(t *testing.T, data []byte) {
		_, nodesErr := DecodeNodes(data)
		linksErr := EachLink(data, func(*graphdoc.Link) {})
		decoded, err := Decode(data)
		if (err == nil) != (nodesErr == nil && linksErr == nil) {
			t.Fatalf("whole: %v; nodes: %v; links: %v", err, nodesErr, linksErr)
		}
		if err == nil {
			if again, err := Decode(Encode(decoded)); err != nil || !reflect.DeepEqual(again, decoded) {
				t.Fatalf("%+v became %+v, %v", decoded, again, err)
			}
		}
	})
}

func TestMergeIgnoresOrder(t *testing.T) {
	part := func(language, file, confidence string, weight int) *graphdoc.Fragment {
		return &graphdoc.Fragment{
			SharedNodes: []graphdoc.Node{{ID: "package:a", Kind: "package", Language: language}},
			SharedLinks: []graphdoc.Link{
				{Source: "package:b", Target: "package:a", Relation: "depends_on", Weight: 1},
				{Source: "package:a", Target: "package:b", Relation: "depends_on", Confidence: confidence, SourceFile: file, Weight: weight},
			},
		}
	}
	parts := []*graphdoc.Fragment{part("", "z", graphdoc.Ambiguous, 1), part("typescript", "m", graphdoc.Extracted, 2), part("javascript", "n", graphdoc.Inferred, 4)}
	want := &graphdoc.Fragment{
		Nodes: []graphdoc.Node{{ID: "package:a", Kind: "package", Language: "javascript"}},
		Links: []graphdoc.Link{
			{Source: "package:a", Target: "package:b", Relation: "depends_on", Confidence: graphdoc.Extracted, SourceFile: "m", Weight: 7},
			{Source: "package:b", Target: "package:a", Relation: "depends_on", Weight: 3},
		},
	}
	for _, order := range [][]int{{0, 1, 2}, {2, 1, 0}, {1, 0, 2}} {
		var m Merger
		for _, i := range order {
			if err := m.Add(parts[i]); err != nil {
				t.Fatal(err)
			}
		}
		if got := m.Finish(); !reflect.DeepEqual(got, want) {
			t.Errorf("in the order %v: %+v", order, got)
		}
	}
}
