package store

import (
	"strings"
	"testing"
	"time"

	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/sim/simtest"
)

func TestABlockThatIsSetAgainIsNotDropped(t *testing.T) {
	s := leased(t)
	again := release.Block{Leader: web, Build: "20260304"}
	simtest.Must(t, s.SaveBlock(t.Context(), again))
	simtest.Must(t, s.SaveBlock(t.Context(), release.Block{Leader: web2, Build: "20260304"}))
	read, err := s.Fleet(t.Context())
	simtest.Must(t, err)

	again.Fired = time.Date(2026, time.July, 1, 0, 0, 0, 0, time.UTC)
	simtest.Must(t, s.SaveBlock(t.Context(), again))
	for _, block := range read.Blocks {
		simtest.Must(t, s.DropBlock(t.Context(), block))
	}
	left, err := s.Fleet(t.Context())
	simtest.Must(t, err)
	simtest.Equal(t, "the blocks", left.Blocks, []release.Block{again})
}

func TestTheLongestImageSourcesKeepTheirOwnHistories(t *testing.T) {
	s := leased(t)
	want := map[release.Channel]release.History{}
	for _, end := range []string{"a", "b"} {
		source := release.Source("ssm:/" + strings.Repeat("x", 998) + end)
		channel := release.Channel{AMIType: release.Custom, Kubernetes: "1.33", Architecture: "x86_64", Source: source}
		want[channel] = release.History{Channel: channel, Trouble: end}
		simtest.Must(t, s.SaveReleases(t.Context(), want[channel]))
	}
	read, err := s.Fleet(t.Context())
	simtest.Must(t, err)
	simtest.Equal(t, "the histories", read.Releases, want)
}
