package store

import "context"

// ImageDigests lists the digests under which a node may know what a reference stands for now:
// its own and, if it is an index, those of its images. Two references with one in common have the same content.
func (r Registry) ImageDigests(ctx context.Context, reference string) ([]string, error) {
	descriptor, err := r.describe(ctx, reference)
	if err != nil {
		return nil, err
	}
	digests := []string{descriptor.Digest.String()}
	if !descriptor.MediaType.IsIndex() {
		image, err := descriptor.Image()
		if err != nil {
			return nil, err
		}
		// Layers that were compressed again give a new manifest, but the same config.
		manifest, err := image.Manifest()
		if err != nil {
			return nil, err
		}
		return append(digests, manifest.Config.Digest.String()), nil
	}
	index, err := descriptor.ImageIndex()
	if err != nil {
		return nil, err
	}
	manifest, err := index.IndexManifest()
	if err != nil {
		return nil, err
	}
	for _, each := range manifest.Manifests {
		// Attestations are listed under this platform, and are no part of what runs.
		if each.Platform == nil || each.Platform.OS != "unknown" {
			digests = append(digests, each.Digest.String())
		}
	}
	return digests, nil
}
