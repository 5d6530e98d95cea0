package daemon

import (
	"io"
	"testing"

	"github.com/moby/moby/api/types/events"
	"github.com/moby/moby/client"

	"github.com/verify/verify/pkg/diag"
)

func TestAnOOMEventCountsOnEitherSideOfTheDeath(t *testing.T) {
	oom := events.Message{Action: events.ActionOOM}
	kill := events.Message{Action: events.ActionKill}
	die := func(code string) events.Message {
		return events.Message{Action: events.ActionDie, Actor: events.Actor{Attributes: map[string]string{"exitCode": code}}}
	}
	for name, test := range map[string]struct {
		events     []events.Message
		wantReason string
		wantKilled bool
	}{
		"before":                   {events: []events.Message{oom, die("137")}, wantReason: "OOMKilled"},
		"after":                    {events: []events.Message{die("137"), oom}, wantReason: "OOMKilled"},
		"lost":                     {events: []events.Message{die("137")}},
		"no wait after a kill":     {events: []events.Message{kill, die("137"), oom}, wantKilled: true},
		"no wait after a plain 37": {events: []events.Message{die("37"), oom}},
	} {
		t.Run(name, func(t *testing.T) {
			messages, ended := make(chan events.Message), make(chan error, 1)
			go func() {
				for _, event := range test.events {
					select {
					case messages <- event:
					case <-t.Context().Done():
					}
				}
				ended <- io.EOF
			}()
			var exit diag.Exit
			killed, err := new(Engine).awaitDeath(t.Context(), "id", client.EventsResult{Messages: messages, Err: ended}, &exit)
			if err != nil || killed != test.wantKilled || exit.Reason != test.wantReason {
				t.Errorf("got killed %v, reason %q and error %v; want killed %v and reason %q",
					killed, exit.Reason, err, test.wantKilled, test.wantReason)
			}
		})
	}
}
