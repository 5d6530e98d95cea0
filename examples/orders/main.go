// Command orders keeps orders in PostgreSQL. `orders migrate` brings the database's schema up to date.
package main

import (
	"database/sql"
	"encoding/json"
	"errors"
	"log"
	"net/http"
	"os"
	"strconv"
	"time"
)

func main() {
	orders, err := openStore(os.Getenv("DATABASE_URL"))
	if err != nil {
		log.Fatal(err)
	}
	if len(os.Args) > 1 && os.Args[1] == "migrate" {
		if err := orders.migrate(); err != nil {
			log.Fatal(err)
		}
		return
	}
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("POST /orders", orders.servePlacing)
	http.HandleFunc("GET /orders/{id}", orders.serveFinding)
	log.Print("listening on :8080")
	log.Fatal((&http.Server{Addr: ":8080", ReadHeaderTimeout: 5 * time.Second}).ListenAndServe())
}

func (s store) servePlacing(w http.ResponseWriter, r *http.Request) {
	var wanted struct {
		Item string `json:"item"`
	}
	if json.NewDecoder(r.Body).Decode(&wanted) != nil || wanted.Item == "" {
		http.Error(w, "an order needs an item", http.StatusBadRequest)
		return
	}
	order, err := s.place(wanted.Item)
	reply(w, http.StatusCreated, order, err)
}

func (s store) serveFinding(w http.ResponseWriter, r *http.Request) {
	id, _ := strconv.Atoi(r.PathValue("id")) // no order has the id 0
	order, err := s.find(id)
	reply(w, http.StatusOK, order, err)
}

func reply(w http.ResponseWriter, status int, order json.RawMessage, err error) {
	switch {
	case errors.Is(err, sql.ErrNoRows):
		http.Error(w, "there is no such order", http.StatusNotFound)
	case err != nil:
		log.Printf("ERROR %v", err)
		http.Error(w, "the database has failed", http.StatusInternalServerError)
	default:
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(order) // the client has gone
	}
}
