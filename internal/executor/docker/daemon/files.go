package daemon

import (
	"archive/tar"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/moby/moby/api/types/mount"
	"github.com/moby/moby/client"

	"github.com/verify/verify/internal/sys/archive"
	"github.com/verify/verify/pkg/k8sjob"
	"github.com/verify/verify/pkg/result"
)

func isFolder(shipment k8sjob.Shipment) bool {
	return len(shipment.Files) != 1 || shipment.Files[0].Path != "."
}

// freshOutputs leaves out the folders that are on this machine, whose permissions must not be touched.
func (s Spec) freshOutputs() []string {
	return slices.DeleteFunc(k8sjob.OutputFolders(s.Outputs), s.IsMounted)
}

// IsMounted reports whether a path of the container lies in one of the mounts.
func (s Spec) IsMounted(target string) bool {
	return slices.ContainsFunc(s.Mounts, func(m Mount) bool { return strings.HasPrefix(target+"/", path.Clean(m.Target)+"/") })
}

// emptyVolumes hide what the image has in those folders, as a pod's volumes would. They go with the container.
func (s Spec) emptyVolumes() (volumes []mount.Mount) {
	folders := s.freshOutputs()
	for _, shipment := range s.Files {
		if isFolder(shipment) {
			folders = append(folders, shipment.Target)
		}
	}
	for _, folder := range folders {
		volumes = append(volumes, mount.Mount{Type: mount.TypeVolume, Target: folder, VolumeOptions: &mount.VolumeOptions{NoCopy: true}})
	}
	return volumes
}

// copyIn goes through the API, so that it works with a remote engine too.
func (e *Engine) copyIn(ctx context.Context, spec Spec, id string) error {
	if len(spec.Files)+len(spec.Outputs) == 0 {
		return nil
	}
	var (
		packed bytes.Buffer
		errs   []error
	)
	w := tar.NewWriter(&packed)
	for name, file := range k8sjob.FileTree(spec.Files) {
		errs = append(errs, w.WriteHeader(&tar.Header{Name: name[1:], Mode: int64(file.Mode()), Size: int64(len(file.Data))}))
		_, _ = w.Write(file.Data) // Close reports it
	}
	for _, folder := range spec.freshOutputs() {
		errs = append(errs, w.WriteHeader(&tar.Header{Name: folder[1:] + "/", Typeflag: tar.TypeDir, Mode: 0o777}))
	}
	if err := errors.Join(append(errs, w.Close())...); err != nil {
		return err
	}
	_, err := call(ctx, func(ctx context.Context) (client.CopyToContainerResult, error) {
		return e.client.CopyToContainer(ctx, id, client.CopyToContainerOptions{DestinationPath: "/", Content: &packed})
	})
	return err
}

// copyOut says what could not be copied.
func (e *Engine) copyOut(ctx context.Context, spec Spec, id string, sink result.Sink) (losses []string) {
	ctx, cancel := archive.CopyContext(ctx)
	defer cancel()
	unpacker := archive.Unpacker{Dir: spec.OutputsDir, Limit: cmp.Or(spec.OutputsLimit, archive.DefaultLimit)}
	for _, folder := range k8sjob.OutputFolders(spec.Outputs) {
		copied, err := e.client.CopyFromContainer(ctx, id, client.CopyFromContainerOptions{SourcePath: folder})
		if err == nil {
			err = unpacker.Unpack(copied.Content, path.Dir(folder))
			_ = copied.Content.Close()
		}
		if err != nil {
			losses = append(losses, fmt.Sprintf("the outputs in %s were not all copied: %s", folder, engineMessage(cmp.Or(context.Cause(ctx), err))))
		}
	}
	if warning := unpacker.Warning(); warning != "" {
		sink.Warnf("%s", warning)
	}
	return losses
}
