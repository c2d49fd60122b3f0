package graphdoc

import "encoding/json"

// LayerSchema names the format of a file in .compass/layers.
const LayerSchema = "compass.layer/1"

// NamePrefix starts a link's target, or a hyperedge's member, that is a name and
// not an ID. Each merge binds it, if exactly one symbol has that name.
const NamePrefix = "name:"

// A Layer holds records that came from another program, a server or a model.
type Layer struct {
	// Name has lowercase letters, digits and hyphens.
	Name string `json:"-"`
	// Provenance says what made the layer. It holds no secret and no time.
	Provenance map[string]string `json:"provenance,omitempty"`
	// Missing gives, by path, why a file that belongs in the layer is not. Any makes it partial.
	Missing map[string]string `json:"missing,omitempty"`
	// Skipped gives, by path, why a file was left out on purpose.
	Skipped map[string]string `json:"skipped,omitempty"`
	// Gone lists, in order, files that were already gone when the layer was made. Their records
	// wait for a return to their branch, and their absence does not make the layer stale.
	Gone []string `json:"gone,omitempty"`
	// Migrations, in a layer of a database, has the digests of the tree's migrations when it was read, by path.
	// The layer is stale once they differ, but its records still hold.
	Migrations map[string]string `json:"migrations,omitzero"`
	// Data is what the layer's source keeps for its next run.
	Data      json.RawMessage `json:"data,omitempty"`
	Fragments []LayerFragment `json:"-"`
}

// A LayerFragment is a set of records that hold, or go stale, together.
type LayerFragment struct {
	// File and Digest, if set, say that the records hold only while that file has that content.
	File   string `json:"file,omitempty"`
	Digest string `json:"digest,omitempty"` // BLAKE3, in hex
	// Needs has the digests of further files on which the records rest, by path.
	Needs map[string]string `json:"needs,omitempty"`
	// Yields identifies the content that File stands for, if that lies elsewhere. A
	// fragment that Reads such content holds only while another one yields it.
	Yields string `json:"yields,omitempty"`
	Reads  string `json:"reads,omitempty"`
	// Settles says that the links come from a compiler, and decide what Compass left open.
	Settles bool            `json:"settles,omitempty"`
	Data    json.RawMessage `json:"data,omitempty"`

	// Nodes belong to File, or have a prefix. With a node "A#b" comes the node "A".
	Nodes      []Node      `json:"-"`
	Links      []Link      `json:"-"`
	Hyperedges []Hyperedge `json:"-"`
}

// The states of a layer.
const (
	LayerCurrent  = "current"
	LayerSnapshot = "snapshot" // it copies a server, which may have changed since
	LayerStale    = "stale"    // a file or a migration has changed or gone, or a link's end has
	LayerPartial  = "partial"  // its source could not finish; it may be stale as well
	LayerDamaged  = "damaged"  // it can't be read, and is left out
)

// A LayerState says what a build made of a layer.
type LayerState struct {
	State      string            `json:"state"`
	Error      string            `json:"error,omitempty"`
	Provenance map[string]string `json:"provenance,omitempty"`
	// Fragments counts those that were merged.
	Fragments int `json:"fragments"`
	// Stale lists the files for which the layer has records, but none that hold now.
	Stale   []string `json:"stale,omitempty"`
	Missing []string `json:"missing,omitempty"`
	// Migrations lists those that were added, edited or deleted since a database was read.
	Migrations []string `json:"migrations,omitempty"`
	// DroppedLinks have lost an end, and UnboundLinks name no symbol, or several.
	DroppedLinks int `json:"dropped_links,omitempty"`
	UnboundLinks int `json:"unbound_links,omitempty"`
}
