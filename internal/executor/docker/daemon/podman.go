package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"

	"github.com/moby/moby/api/types/events"
)

// Podman serves Docker's API, but says some things only through its own.

// podmanAnswer has the fields that we read from any of Podman's answers.
type podmanAnswer struct {
	// Cause and Message are those of an error.
	Cause   string `json:"cause"`
	Message string `json:"message"`
	State   struct {
		StoppedByUser bool
		OOMKilled     bool
	}
}

// isPodmans goes by an attribute that Podman gives each event of a container.
func isPodmans(event events.Message) bool {
	_, found := event.Actor.Attributes["podId"]
	return found || event.Action == "died"
}

// podmanEnding says what ended a container. Podman sends no event for a stop until it is over, and none for a lack of memory.
func (e *Engine) podmanEnding(ctx context.Context, id string) (stopped, outOfMemory bool, err error) {
	status, answer, err := e.askPodman(ctx, http.MethodGet, id, "json")
	switch {
	case err != nil:
		return false, false, err
	case answer.Cause == "no such container":
		// Someone else has removed it, which stops it first. The status for this is 404 or 500.
		return true, false, nil
	case status != http.StatusOK:
		return false, false, fmt.Errorf("cannot inspect it in Podman: %s", answer.Message)
	}
	return answer.State.StoppedByUser, answer.State.OOMKilled, nil
}

// podmanStartError says why Podman cannot prepare a container's process, without running it. It is empty if that is not known.
// Podman prepares the process when it is attached to, and its refusal of that does not say why.
func (e *Engine) podmanStartError(ctx context.Context, id string) string {
	status, answer, err := e.askPodman(ctx, http.MethodPost, id, "init")
	if err != nil || status != http.StatusInternalServerError {
		return ""
	}
	return answer.Message
}

func (e *Engine) askPodman(ctx context.Context, method, id, verb string) (status int, answer podmanAnswer, err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), callLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, "http://podman/v4.0.0/libpod/containers/"+id+"/"+verb, http.NoBody)
	if err != nil {
		return 0, answer, err
	}
	transport := &http.Transport{
		DialContext:       func(ctx context.Context, _, _ string) (net.Conn, error) { return e.client.Dialer()(ctx) },
		DisableKeepAlives: true,
	}
	response, err := transport.RoundTrip(request)
	if err != nil {
		return 0, answer, err
	}
	defer func() { _ = response.Body.Close() }()
	err = json.NewDecoder(response.Body).Decode(&answer)
	return response.StatusCode, answer, err
}
