package dispatch

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/cloud"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/settings"
)

// parameterChange is Parameter Store's event.
type parameterChange struct {
	Time   time.Time `json:"time"`
	Detail struct {
		Name      string `json:"name"`
		Operation string `json:"operation"`
		// Exception is set if the write has failed.
		Exception string `json:"exception"`
	} `json:"detail"`
}

func (p *pass) parameterChanged(ctx context.Context, c parameterChange) (err error) {
	if c.Detail.Exception != "" || !strings.HasPrefix(c.Detail.Name, p.Root+"/") {
		return nil
	}
	event := settings.Event{Name: c.Detail.Name, Deleted: c.Detail.Operation == "Delete"}
	// A label is put on a version that is already there, so there is no write to wait for.
	if c.Detail.Operation != "LabelParameterVersion" {
		event.At = c.Time
	}
	ref := settings.Owner(p.Root, event.Name)
	if ref.IsScope() {
		err = p.defaults(ctx, ref, event)
	} else {
		p.Edited, p.Event = true, event
		_, err = p.Check(ctx, ref)
		p.WatchSchedule(ctx, ref)
	}
	// This comes last, so that it never delays the edit itself.
	p.recordEdit(ctx, event)
	return err
}

// defaults requests a sweep of every group that a default reaches. If the read is too early, Lambda's retry a minute later makes up for it.
func (p *pass) defaults(ctx context.Context, scope group.Ref, event settings.Event) error {
	read, err := p.View.Settings(ctx, scope)
	if err != nil {
		return err
	} else if event.Unseen(p.Now(), read) {
		return fmt.Errorf("%w: Parameter Store does not show the edit of %s yet", cloud.ErrContended, event.Name)
	}
	return p.requestSweep(ctx, scope)
}
