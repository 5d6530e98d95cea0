package kube

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// Transient reports whether the same request may succeed if it is sent again.
func Transient(err error) bool {
	if err == nil || errors.Is(err, context.Canceled) {
		return false
	}
	says := func(parts ...string) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(err.Error(), part) })
	}
	switch statusCode(err) {
	case http.StatusRequestTimeout, http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	case http.StatusInternalServerError:
		return !says("failed to create typed patch object", "field not declared in schema", "denied the request")
	case http.StatusConflict:
		// Parallel creates race to update the quota's count.
		return says("resourcequotas")
	case 0:
		if says("x509:", "getting credentials", "remote error: tls: bad", "remote error: tls: expired",
			"remote error: tls: certificate", "HTTP response to HTTPS client", "does not look like a TLS handshake") {
			return false
		}
		_, network := errors.AsType[net.Error](err)
		return network || IsLoggingIn(err) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) ||
			says("http2:", "stream error", "reading response body")
	}
	return false
}

// MayHaveLanded reports whether a write that failed with err may have been carried out all the same.
func MayHaveLanded(err error) bool {
	if op, ok := errors.AsType[*net.OpError](err); ok && op.Op == "dial" {
		return false
	}
	if IsLoggingIn(err) {
		return false
	}
	code := statusCode(err)
	return code == 0 && (Transient(err) || errors.Is(err, context.Canceled)) ||
		code == http.StatusRequestTimeout || code >= http.StatusInternalServerError && !strings.Contains(err.Error(), "typed patch object")
}

// statusCode is 0 if the server did not answer.
func statusCode(err error) int {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		return int(status.Status().Code)
	}
	return 0
}
