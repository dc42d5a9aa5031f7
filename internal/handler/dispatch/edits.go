package dispatch

import (
	"context"

	"github.com/nodetend/nodetend/internal/model/notice"
	"github.com/nodetend/nodetend/internal/settings"
)

// recordEdit enters an edit in the history. A failure is only logged: the command line also shows each parameter's last write.
func (p *pass) recordEdit(ctx context.Context, event settings.Event) {
	if event.At.IsZero() {
		return
	}
	ref := settings.Owner(p.Root, event.Name)
	entry, found := notice.Deleted(ref, event.Name, event.At), event.Deleted
	var err error
	if !event.Deleted {
		var s settings.Settings
		s, err = p.View.Settings(ctx, ref)
		for _, own := range s.Own {
			if own.Name == event.Name {
				entry, found = own.Written(ref), true
			}
		}
	}
	if found {
		err = p.Store.AddHistory(ctx, entry)
	}
	if err != nil {
		p.Log.WarnContext(ctx, "the edit is not in the history", "parameter", event.Name, "error", err)
	}
}
