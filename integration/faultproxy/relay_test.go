package faultproxy

import (
	"bytes"
	"io"
	"net"
	"testing"
	"time"
)

// relayToEcho returns a relay to a server that sends back what it gets.
func relayToEcho(t *testing.T) *Relay {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })
	go func() {
		for {
			client, err := server.Accept()
			if err != nil {
				return
			}
			go func() { _, _ = io.Copy(client, client); _ = client.Close() }()
		}
	}()
	relay, err := StartRelay(server.Addr().String(), time.Millisecond)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(relay.Close)
	return relay
}

func echoes(connection net.Conn) bool {
	sent := bytes.Repeat([]byte("0123456789"), 50_000)
	go func() { _, _ = connection.Write(sent) }()
	received := make([]byte, len(sent))
	_, err := io.ReadFull(connection, received)
	return err == nil && bytes.Equal(received, sent)
}

func TestARelayCutsOnlyWhatIsPicked(t *testing.T) {
	relay := relayToEcho(t)
	var connections []net.Conn
	for range 2 {
		connection, err := net.Dial("tcp", relay.Address())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = connection.Close() })
		if !echoes(connection) {
			t.Fatal("the data has not come back whole")
		}
		connections = append(connections, connection)
	}

	asked := 0
	if count := relay.Cut(func() bool { asked++; return asked == 1 }); count != 1 {
		t.Errorf("%d connections were cut", count)
	}
	if echoes(connections[0]) || !echoes(connections[1]) {
		t.Error("want only the older connection to be cut")
	}
	relay.Close()
	if echoes(connections[1]) {
		t.Error("a connection has outlived the relay")
	}
}
