// Package postgres makes the layer of a database's schemas, from its catalog.
//
// It reads no table's rows, and none of the places where a catalog holds literal
// values, which may be secrets: defaults, bodies, predicates, triggers' arguments.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// Name is that of the layer.
const Name = "postgres"

const (
	maxRows     = 1_000_000 // of one query
	maxRowBytes = 1 << 20
)

// ErrDSN says no more than this, since the text of a malformed DSN can't be told from its password.
var ErrDSN = errors.New("the DSN, or a PG* variable, is malformed or names a file that can't be read")

// strayPassword finds one that would be read, and shown, as something else: after a
// keyword with no value, or in a URL where it has a "/" or "#" that is not escaped.
var strayPassword = layer.Pattern(`(^|\s)\w+\s*=\s+\w*password\s*=|^postgres(ql)?://[^/?#]*[/#][^?]*@`)

// Extract reads the catalog in one read-only transaction. The PG* variables give
// whatever dsn leaves out.
func Extract(ctx context.Context, dsn string, timeout time.Duration) (*graphdoc.Layer, error) {
	config, err := pgx.ParseConfig(dsn)
	if err != nil || strayPassword().MatchString(dsn) {
		return nil, ErrDSN
	}
	config.DefaultQueryExecMode = pgx.QueryExecModeExec // a pooler may not keep prepared statements
	config.BuildFrontend = func(r io.Reader, w io.Writer) *pgproto3.Frontend {
		frontend := pgproto3.NewFrontend(r, w)
		frontend.SetMaxBodyLen(maxRowBytes)
		return frontend
	}
	limited, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	l, err := read(limited, config)
	switch {
	case err == nil || ctx.Err() != nil:
		return l, ctx.Err()
	case limited.Err() != nil:
		return nil, fmt.Errorf("no whole answer within %s; see --api-timeout", timeout)
	case config.Password != "":
		return nil, errors.New(strings.ReplaceAll(err.Error(), config.Password, "[password]"))
	}
	return nil, err
}

func read(ctx context.Context, config *pgx.ConnConfig) (*graphdoc.Layer, error) {
	connection, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	defer func() { _ = connection.Close(ctx) }() // which ends the transaction
	tx, err := connection.BeginTx(ctx, pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly})
	if err != nil {
		return nil, err
	}
	// Types then print with their schemas, and no user's function can stand in for the catalog's.
	if _, err := tx.Exec(ctx, "set local search_path = ''"); err != nil {
		return nil, err
	}
	var database string
	if err := tx.QueryRow(ctx, "select current_database()").Scan(&database); err != nil {
		return nil, err
	}
	c := &catalog{schemas: map[string]*graphdoc.LayerFragment{}, objects: map[object]*graphdoc.LayerFragment{}}
	for _, step := range []func(context.Context, pgx.Tx) error{
		each(schemasQuery, c.addSchema), each(relationsQuery, c.addRelation), each(routinesQuery, c.addRoutine),
		each(columnsQuery, c.addColumn), each(keysQuery, c.addKey), each(indexesQuery, c.addIndex),
		each(triggersQuery, c.addTrigger), each(dependenciesQuery, c.addDependency),
	} {
		if err := step(ctx, tx); err != nil {
			return nil, err
		}
	}
	return &graphdoc.Layer{Name: Name, Provenance: map[string]string{"source": "pg_catalog", "database": database}, Fragments: c.fragments()}, nil
}

// each returns a step that gives add the rows of a query.
func each[Row any](query string, add func(Row)) func(context.Context, pgx.Tx) error {
	return func(ctx context.Context, tx pgx.Tx) error {
		rows, err := tx.Query(ctx, fmt.Sprintf("%s limit %d", query, maxRows+1))
		if err != nil {
			return err
		}
		defer rows.Close()
		for count := 1; rows.Next(); count++ {
			if count > maxRows {
				return fmt.Errorf("the catalog has more than %d objects of one kind", maxRows)
			}
			row, err := pgx.RowToStructByPos[Row](rows)
			if err != nil {
				return err
			}
			add(row)
		}
		return rows.Err()
	}
}
