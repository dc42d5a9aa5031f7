package doctor

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// imageSources reads each source that an enrolled group has. The stack has other rights than the caller, so what it found counts too.
func (e *checker) imageSources(ctx context.Context) ([]Finding, error) {
	users := map[release.Channel][]string{}
	for _, s := range e.subjects {
		live, _ := s.Subject()
		if channel := release.ChannelOf(live.Nodegroup); channel.Source != "" && s.Settings.Enroll {
			users[channel] = append(users[channel], s.Ref.String())
		}
	}
	if len(users) == 0 {
		return nil, nil
	}
	stored, err := e.view.Fleet(ctx)
	if err != nil {
		return nil, err
	}
	var findings []Finding
	for _, channel := range slices.SortedFunc(maps.Keys(users), release.Channel.Compare) {
		newest, err := e.Recommended(ctx, channel)
		if err != nil {
			return findings, err
		}
		if why := cmp.Or(newest.Trouble, stored.History(channel).Trouble); why != "" {
			findings = append(findings, found(Problem, "There is no image for %s: %s.", phrase.List(users[channel]), why).
				fix("put that right, or choose another source with nodetend set %s image-source=SOURCE", users[channel][0]))
		}
	}
	return orElse(findings, "Each has an image that its groups can take."), nil
}
