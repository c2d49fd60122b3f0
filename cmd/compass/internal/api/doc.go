// Package api describes a library's public surface, as its consumers see it.
//
// A language is a folder below this one, listed in package all. It supplies two
// [Extractor]s that fill the same [Index]: the compiled one reads what the project's
// build made, and the source one reads files only and starts no process. Both leave the
// wording of signatures and stubs to the language's one [Syntax].
//
// An extractor never falls back, and never builds, installs or downloads: only
// [Composite] chooses a tier. It looks at the world through [Inputs] alone, which records
// each look, so a cached result stands exactly as long as all that it read is unchanged.
// An index holds no absolute path and no time.
package api
