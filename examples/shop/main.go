// Command shop serves the prices that it reads from a catalogue service.
package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"strconv"
	"time"
)

func main() {
	http.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	http.HandleFunc("GET /price/{item}", price)
	log.Print("listening on :8080")
	log.Fatal((&http.Server{Addr: ":8080", ReadHeaderTimeout: 5 * time.Second}).ListenAndServe())
}

func price(w http.ResponseWriter, r *http.Request) {
	prices, err := catalogue()
	if err != nil {
		log.Printf("cannot read the catalogue: %v", err)
		http.Error(w, "the catalogue is down", http.StatusBadGateway)
		return
	}
	item := r.PathValue("item")
	cents, found := prices[item]
	if !found {
		log.Print("no price for " + strconv.Quote(item))
		http.NotFound(w, r)
		return
	}
	_, _ = fmt.Fprintf(w, "%d.%02d\n", cents/100, cents%100)
}

func catalogue() (prices map[string]int, err error) {
	response, err := (&http.Client{Timeout: 2 * time.Second}).Get("http://catalogue/prices.json")
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	err = json.NewDecoder(response.Body).Decode(&prices)
	return prices, err
}
