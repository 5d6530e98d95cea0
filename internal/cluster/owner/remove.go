package owner

import (
	"context"
	"fmt"
	"slices"

	"github.com/verify/verify/internal/cluster/objects"
	"github.com/verify/verify/internal/cluster/owner/marks"
	"github.com/verify/verify/internal/source/manifest"
)

// DeleteIf deletes an object that this process does not hold, unless check refuses it. The object goes only as check
// has seen it, so not if a run has adopted it in between. wasThere is false if there was nothing to delete.
func DeleteIf(ctx context.Context, c objects.Client, r objects.Ref, check func(*Found) error) (wasThere bool, err error) {
	s := ObjectSubject(r)
	err = s.untilUnchanged(ctx, c, func() error {
		found, err := s.Look(ctx, c)
		if err != nil || found == nil {
			return err
		}
		wasThere = true
		if err := check(found); err != nil {
			return err
		}
		if r.Is("", "Namespace") {
			if err := CheckNoTenant(ctx, c, found.Object); err != nil {
				return err
			}
		}
		return c.DeleteUnchanged(ctx, r, found.Object)
	})
	return wasThere, err
}

// TenantError refuses to delete a namespace, since something of another's would go with it.
type TenantError struct {
	// Tenant names that thing in a sentence.
	Tenant string
}

func (e *TenantError) Error() string {
	return fmt.Sprintf("it holds %s, which belongs to another project or run", e.Tenant)
}

// CheckNoTenant returns a TenantError if the namespace holds what must not go with it, among the kinds that the user may list.
func CheckNoTenant(ctx context.Context, c objects.Client, namespace manifest.Object) error {
	c.Namespace = namespace.GetName()
	kinds, err := c.Kinds(ctx)
	if err != nil {
		return err
	}
	// Each of these is many, and either carries no marks or is deprecated and draws a warning.
	passedOver := []string{"Event", "Endpoints"}
	kinds = slices.DeleteFunc(kinds, func(kind objects.Ref) bool { return kind.Namespace == "" || slices.Contains(passedOver, kind.Kind()) })
	contents, err := c.FindAll(ctx, kinds)
	if err != nil {
		return err
	}
	landlord := MarksOf(namespace)
	seenReleases := map[string]bool{}
	for _, content := range contents {
		name, m := content.Ref.String(), MarksOf(content.Object)
		release := ReleaseOf(content.Object)
		if seenReleases[release] || content.Object.GetDeletionTimestamp() != nil {
			continue
		}
		if release != "" {
			seenReleases[release] = true
			s := ReleaseSubject(c.Namespace, release)
			found, err := s.Look(ctx, c)
			if err != nil {
				return err
			}
			name = s.String()
			if found != nil {
				m = found.Marks
			}
		}
		if isTenant(landlord, m, marks.OfOwner(m.Holder), release != "") {
			return &TenantError{Tenant: name}
		}
	}
	return nil
}

// isTenant reports whether a thing with the marks m keeps its namespace from being deleted.
// What has no marks goes with the namespace, since the application and its tests make such things.
func isTenant(namespace, m marks.Marks, process marks.Status, isRelease bool) bool {
	switch {
	case m.Holder != namespace.Holder && IsHeldByAnother(m, process):
		return true
	case namespace.Lifetime == marks.ForRun:
		isAnotherProjects := m.Project != "" && namespace.Project != "" && m.Project != namespace.Project
		return m.Lifetime == marks.UntilDeleted || isAnotherProjects
	case m.Lifetime == "":
		return isRelease
	case m.Project == "":
		// Version 1 names no project. What this one deployed has been deleted before its namespace.
		return m.Lifetime == marks.UntilDeleted
	}
	return m.Project != namespace.Project
}
