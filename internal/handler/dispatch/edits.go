package dispatch

import (
	"context"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
)

// recordEdit enters an edit in the history. A failure is only logged: the command line also shows each parameter's last write.
func (v *visit) recordEdit(ctx context.Context, event settings.Event) {
	if event.At.IsZero() {
		return
	}
	ref := settings.Owner(v.Root, event.Name)
	entry, found := notice.Deleted(ref, event.Name, event.At), event.Deleted
	var err error
	if !event.Deleted {
		var s settings.Settings
		s, err = v.look.Settings(ctx, ref)
		for _, p := range s.Own {
			if p.Name == event.Name {
				entry, found = p.Written(ref), true
			}
		}
	}
	if found {
		err = v.Store.AddHistory(ctx, entry)
	}
	if err != nil {
		v.log.WarnContext(ctx, "the edit is not in the history", "parameter", event.Name, "error", err)
	}
}
