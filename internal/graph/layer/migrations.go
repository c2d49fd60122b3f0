package layer

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
)

// The usual places of Django, Laravel, Prisma, Entity Framework, Rails, Flyway, Liquibase, Alembic and Drizzle.
var (
	migrationFolders    = [...]string{"/migrations/", "/db/migrate/", "/db/migration/", "/db/changelog/", "/alembic/versions/", "/drizzle/"}
	migrationExtensions = [...]string{".sql", ".py", ".rb", ".php", ".js", ".cjs", ".mjs", ".ts", ".go", ".rs", ".java", ".kt", ".cs", ".exs", ".xml", ".yaml", ".yml"}
	schemaFiles         = [...]string{"schema.sql", "structure.sql", "schema.rb", "schema.prisma"}
)

// isMigration reports whether a file, by its path, changes a database's schema or states it whole.
func isMigration(file string) bool {
	if slices.Contains(schemaFiles[:], path.Base(file)) {
		return true
	}
	if !slices.Contains(migrationExtensions[:], path.Ext(file)) {
		return false
	}
	file = "/" + strings.ToLower(file)
	return slices.ContainsFunc(migrationFolders[:], func(folder string) bool { return strings.Contains(file, folder) })
}

// Migrations returns the digest of each migration among the files, by path. It is never nil.
func Migrations(files []detect.File, digestOf func(path string) string) map[string]string {
	digests := map[string]string{}
	for i := range files {
		if file := files[i].Path; isMigration(file) {
			digests[file] = digestOf(file)
		}
	}
	return digests
}

// ChangedMigrations lists, in order, those that were added, edited or deleted.
func ChangedMigrations(then, now map[string]string) []string {
	changed := maps.Clone(now)
	for file, digest := range then {
		if current, exists := now[file]; exists && current == digest {
			delete(changed, file)
		} else {
			changed[file] = ""
		}
	}
	return slices.Sorted(maps.Keys(changed))
}

// Migrations returns the digests of those in the tree. A file that can't be read has an empty one.
func (t *Tree) Migrations() map[string]string {
	return Migrations(t.Files, func(file string) string {
		_, bound, err := t.Read(file)
		if err != nil {
			return ""
		}
		return bound.Digest
	})
}
