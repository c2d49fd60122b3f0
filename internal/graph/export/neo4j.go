package export

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// cypherListing merges and never creates, so loading it twice does no harm.
func cypherListing() listing {
	escape := strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\t", `\t`)
	quote := func(s string) string { return "'" + escape.Replace(encodeControls(s)) + "'" }
	set := func(out *bytes.Buffer, fields []field) {
		separator := ""
		for _, f := range fields {
			if f.value == "" {
				continue
			}
			if f.kind == textField {
				f.value = quote(f.value)
			}
			fmt.Fprintf(out, "%s%s: %s", separator, f.name, f.value)
			separator = ", "
		}
		out.WriteString("};\n")
	}
	return listing{
		name: Cypher.fileName(),
		head: slashMarker + "CREATE CONSTRAINT compass_id IF NOT EXISTS FOR (n:Compass) REQUIRE n.id IS UNIQUE;\n",
		node: func(out *bytes.Buffer, n *graphdoc.Node) {
			fmt.Fprintf(out, "MERGE (n:Compass {id: %s}) SET n:%s, n += {", quote(n.ID), nodeLabel(n))
			fields := nodeFields(n)
			set(out, fields[:])
		},
		link: func(out *bytes.Buffer, l *graphdoc.Link) {
			fmt.Fprintf(out, "MATCH (a:Compass {id: %s}), (b:Compass {id: %s}) MERGE (a)-[r:%s {context: %s}]->(b) SET r += {",
				quote(l.Source), quote(l.Target), linkType(l), quote(l.Context))
			fields := linkFields(l)
			set(out, fields[:])
		},
	}
}

func nodeLabel(n *graphdoc.Node) string {
	name := identifier(n.Kind)
	return strings.ToUpper(name[:1]) + name[1:]
}

func linkType(l *graphdoc.Link) string { return strings.ToUpper(identifier(l.Relation)) }

// identifier holds kinds and relations, which are Compass's own words, to what needs no quotes.
func identifier(word string) string {
	if word == "" {
		return "_"
	}
	return strings.Map(func(r rune) rune {
		if r < 'a' || r > 'z' {
			return '_'
		}
		return r
	}, word)
}

// CSV has no comments, so the name of the ID space in the header serves as the marker.
const (
	nodesCSV, nodesCSVMarker = "nodes.csv", "id:ID(Compass),:LABEL"
	linksCSV, linksCSVMarker = "links.csv", ":START_ID(Compass),:END_ID(Compass),:TYPE"
)

// csvListings are for neo4j-admin.
func csvListings() []listing {
	nodeColumns, linkColumns := nodeFields(&graphdoc.Node{}), linkFields(&graphdoc.Link{})
	return []listing{{
		name: nodesCSV,
		head: csvHeader(nodesCSVMarker, nodeColumns[:]),
		node: func(out *bytes.Buffer, n *graphdoc.Node) {
			fields := nodeFields(n)
			writeRow(out, fields[:], text("id", n.ID), text("", "Compass;"+nodeLabel(n)))
		},
	}, {
		name: linksCSV,
		head: csvHeader(linksCSVMarker, linkColumns[:]),
		link: func(out *bytes.Buffer, l *graphdoc.Link) {
			fields := linkFields(l)
			writeRow(out, fields[:], text("", l.Source), text("", l.Target), text("", linkType(l)))
		},
	}, {
		name: restoreName,
		head: slashMarker + restore("(x:Compass)", append([]field{text("id", "")}, nodeColumns[:]...)) +
			restore("(:Compass)-[x]->()", linkColumns[:]),
	}}
}

// Neo4j's importer has no escape that a spreadsheet would respect. So each row lists
// the properties that got an apostrophe, and a script takes both away after the import.
const restoreName, guardedColumn = "restore.cypher", "compass_guarded"

// restore returns the statement for the nodes or the links. It does nothing a second time.
func restore(pattern string, columns []field) string {
	statement := "MATCH " + pattern + " WHERE x." + guardedColumn + " IS NOT NULL\n"
	for _, column := range columns {
		if column.kind == textField {
			statement += fmt.Sprintf("SET x.%[1]s = CASE WHEN '%[1]s' IN x.%[2]s THEN substring(x.%[1]s, 1) ELSE x.%[1]s END\n", column.name, guardedColumn)
		}
	}
	return statement + "REMOVE x." + guardedColumn + ";\n"
}

func csvHeader(first string, columns []field) string {
	for _, column := range columns {
		first += "," + column.name
		if column.kind != textField {
			first += ":" + column.kind
		}
	}
	return first + "," + guardedColumn + ":string[]\n"
}

// writeRow quotes all text, which encoding/csv can't be asked to do: a spreadsheet
// that splits at semicolons or tabs would find new cells, and formulas, in bare text.
func writeRow(out *bytes.Buffer, fields []field, first ...field) {
	var guarded []string
	for _, f := range append(first, fields...) {
		if f.kind != textField || f.value == "" {
			out.WriteString(f.value + ",")
			continue
		}
		if needsGuard(f.value) {
			f.value = "'" + f.value
			if f.name != "" {
				guarded = append(guarded, f.name)
			}
		}
		out.WriteString(`"` + strings.ReplaceAll(f.value, `"`, `""`) + `",`)
	}
	if len(guarded) > 0 {
		out.WriteString(`"` + strings.Join(guarded, ";") + `"`)
	}
	out.WriteByte('\n')
}

// needsGuard is true of what a spreadsheet would run. It is true of an apostrophe
// too, so that dropping the first one always gives the text back.
func needsGuard(value string) bool {
	return strings.IndexAny(value, "'\t\n") == 0 || strings.IndexAny(strings.TrimSpace(value), "=+-@＝＋－＠") == 0
}
