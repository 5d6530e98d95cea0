package apischema

import (
	"context"
	"encoding/json"
	"path"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/verify/verify/internal/cluster/kube"
	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/sys/memo"
)

// publishPatience is how long the API server may take to publish the schema of a kind that has just been defined.
const publishPatience = 5 * time.Second

// Library fetches each document once. Its zero value is ready, and it is safe for concurrent use.
type Library struct {
	documents memo.Map[schema.GroupVersion, *Document]
	shapes    memo.Map[schema.GroupVersionKind, Shape]
}

// Of gives the shape of a kind's objects. That is not known if the cluster does not publish it, or not to this user.
func (l *Library) Of(ctx context.Context, c objects.Client, kind schema.GroupVersionKind) (Shape, error) {
	return l.shapes.Get(ctx, kind, func(ctx context.Context) (Shape, error) {
		document, err := l.documents.Get(ctx, kind.GroupVersion(), func(ctx context.Context) (*Document, error) {
			return fetch(ctx, c, kind.GroupVersion())
		})
		var backoff kube.Backoff
		for began := time.Now(); err == nil && !document.Kind(kind).IsKnown() && time.Since(began) < publishPatience; {
			kube.Sleep(ctx, backoff.Next())
			document, err = fetch(ctx, c, kind.GroupVersion())
		}
		if err != nil {
			return Shape{}, err
		}
		return document.Kind(kind), nil
	})
}

// fetch returns an empty document if there is none to be had.
func fetch(ctx context.Context, c objects.Client, version schema.GroupVersion) (*Document, error) {
	location := path.Join("/openapi/v3/apis", version.Group, version.Version)
	if version.Group == "" {
		location = path.Join("/openapi/v3/api", version.Version)
	}
	text, err := objects.Call(ctx, c, "read the schema of "+version.String(), func(ctx context.Context) ([]byte, error) {
		return c.Typed.Discovery().RESTClient().Get().AbsPath(location).SetHeader("Accept", "application/json").Do(ctx).Raw()
	})
	document := &Document{}
	if apierrors.IsNotFound(err) || apierrors.IsForbidden(err) {
		return document, nil
	}
	if err != nil {
		return nil, err
	}
	return document, json.Unmarshal(text, document)
}
