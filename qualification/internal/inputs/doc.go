// Package inputs tests every language on files as people really save them, on
// files that are broken, and on files past the limits of docs/limits.md.
//
// Each archive in testdata is a small project whose calls need its manifests. To
// cover another language, add one, and an entry to each table.
package inputs
