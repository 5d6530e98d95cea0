package main

import (
	"database/sql"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"

	_ "github.com/lib/pq" // the driver
)

//go:embed migrations/*.sql
var migrations embed.FS

type store struct{ db *sql.DB }

func openStore(url string) (store, error) {
	db, err := sql.Open("postgres", url)
	return store{db}, err
}

// migrate runs every script, in order. Each is written so that a second time does no harm.
func (s store) migrate() error {
	names, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	for _, name := range names {
		script, err := migrations.ReadFile(name)
		if err == nil {
			_, err = s.db.Exec(string(script))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}

func (s store) place(item string) (json.RawMessage, error) {
	return scanOrder(s.db.QueryRow("INSERT INTO orders (item) VALUES ($1) RETURNING row_to_json(orders)", item))
}

func (s store) find(id int) (json.RawMessage, error) {
	return scanOrder(s.db.QueryRow("SELECT row_to_json(orders) FROM orders WHERE id = $1", id))
}

func scanOrder(row *sql.Row) (json.RawMessage, error) {
	var order []byte
	err := row.Scan(&order)
	return order, err
}
