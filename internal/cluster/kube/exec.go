package kube

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/streaming/pkg/httpstream"

	"github.com/verify/verify/internal/sys/safe"
)

// Exec runs commands in one container.
type Exec struct {
	Config    *rest.Config
	Client    kubernetes.Interface
	Pod       *corev1.Pod
	Container string
}

// NeedsSPDY reports whether a WebSocket failed in a way that the older protocol may not.
func NeedsSPDY(err error) bool {
	return httpstream.IsUpgradeFailure(err) || httpstream.IsHTTPSProxyError(err)
}

// Run makes one attempt. Its error holds the start of what the command wrote to stderr.
func (e Exec) Run(ctx context.Context, stdout io.Writer, command ...string) error {
	complaints, stderr := io.Pipe()
	said := make(chan []byte, 1)
	go func() {
		start, _ := io.ReadAll(io.LimitReader(complaints, 400)) // a pipe ends only as it is closed
		_, _ = io.Copy(io.Discard, complaints)
		said <- bytes.TrimSpace(start)
	}()
	err := e.Stream(ctx, stdout, stderr, command...)
	_ = stderr.Close()
	if text := string(<-said); err != nil && text != "" {
		return fmt.Errorf("%w: %s", err, strings.ReplaceAll(strings.ToValidUTF8(text, ""), "\n", "; "))
	}
	return err
}

// Stream makes one attempt, and writes to each stream from a goroutine of its own.
func (e Exec) Stream(ctx context.Context, stdout, stderr io.Writer, command ...string) error {
	request := corev1.PodExecOptions{Command: command, Stdout: true, Stderr: true}
	return e.stream(ctx, request, remotecommand.StreamOptions{Stdout: safe.Writer(ctx, stdout), Stderr: safe.Writer(ctx, stderr)})
}

func (e Exec) stream(ctx context.Context, request corev1.PodExecOptions, streams remotecommand.StreamOptions) error {
	request.Container = e.Container
	url := e.Client.CoreV1().RESTClient().Post().Resource("pods").Namespace(e.Pod.Namespace).Name(e.Pod.Name).SubResource("exec").
		VersionedParams(&request, scheme.ParameterCodec).URL()
	websocket, err := remotecommand.NewWebSocketExecutor(e.Config, http.MethodGet, url.String())
	if err != nil {
		return err
	}
	legacy, err := remotecommand.NewSPDYExecutor(e.Config, http.MethodPost, url)
	if err != nil {
		return err
	}
	executor, err := remotecommand.NewFallbackExecutor(websocket, legacy, NeedsSPDY)
	if err != nil {
		return err
	}
	err = executor.StreamWithContext(ctx, streams)
	// A refused upgrade comes as plain text.
	if _, refusal, found := strings.Cut(fmt.Sprint(err), "unable to upgrade connection: "); found && strings.Contains(refusal, " is forbidden: ") {
		err = &apierrors.StatusError{ErrStatus: metav1.Status{Code: http.StatusForbidden, Reason: metav1.StatusReasonForbidden, Message: refusal}}
	}
	return err
}
