//go:build integration

package main

import (
	"database/sql"
	"errors"
	"os"
	"strings"
	"testing"
)

func migratedStore(t *testing.T) store {
	t.Helper()
	orders, err := openStore(os.Getenv("DATABASE_URL"))
	if err == nil {
		err = orders.migrate()
	}
	if err != nil {
		t.Fatal(err)
	}
	return orders
}

func TestAPlacedOrderIsStoredWhole(t *testing.T) {
	want, err := os.ReadFile("testdata/first-order.json")
	if err != nil {
		t.Fatal(err)
	}
	got, err := migratedStore(t).place("tea")
	if string(got) != strings.TrimSpace(string(want)) || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

func TestAnUnknownOrderIsNotFound(t *testing.T) {
	if _, err := migratedStore(t).find(404); !errors.Is(err, sql.ErrNoRows) {
		t.Errorf("got %v", err)
	}
}
