package store

import (
	"context"
	"strings"

	"github.com/nodetend/nodetend/internal/cloud/table"
	"github.com/nodetend/nodetend/internal/model/group"
	"github.com/nodetend/nodetend/internal/model/release"
	"github.com/nodetend/nodetend/internal/state"
)

const (
	releasePrefix     = "release/"
	blockPrefix       = "block/"
	shrinkDisabledKey = "shrink"
)

// Fleet is what the table holds about no group in particular.
type Fleet struct {
	Releases       map[release.Channel]release.History
	Blocks         []release.Block
	ShrinkDisabled *state.ShrinkDisabled
}

// History is what has been seen of a channel, which may be nothing.
func (f Fleet) History(channel release.Channel) release.History {
	history := f.Releases[channel]
	history.Channel = channel
	return history
}

// Fleet reads the releases, the blocks and the shrink's fall-back.
func (s *Store) Fleet(ctx context.Context) (Fleet, error) {
	fleet := Fleet{Releases: map[release.Channel]release.History{}}
	err := s.db.Query(ctx, table.Span{Partition: fleetPartition}, func(i table.Item) (err error) {
		switch sk := i.Text("sk"); {
		case strings.HasPrefix(sk, releasePrefix):
			var history release.History
			err = i.Decode(&history)
			fleet.Releases[history.Channel] = history
		case strings.HasPrefix(sk, blockPrefix):
			var block release.Block
			err = i.Decode(&block)
			fleet.Blocks = append(fleet.Blocks, block)
		case sk == shrinkDisabledKey:
			err = i.Decode(&fleet.ShrinkDisabled)
		}
		return err
	})
	return fleet, err
}

// SaveReleases stores a channel's history.
func (s *Store) SaveReleases(ctx context.Context, history release.History) error {
	_, err := s.db.Put(ctx, table.DataItem(fleetPartition, releaseKey(history.Channel), history), table.Condition{})
	return err
}

// releaseKey has a digest for an image-source, which may be longer than a sort key.
func releaseKey(channel release.Channel) string {
	if channel.Source != "" {
		channel.Source = release.Source(group.Digest(string(channel.Source)))
	}
	return releasePrefix + channel.String()
}

func blockItem(block release.Block) table.Item {
	return table.DataItem(fleetPartition, blockKey(block), block)
}

// blockKey keeps a halt apart, so that a follower which finds the same alarm at the same moment can't overwrite it.
func blockKey(block release.Block) string {
	sk := blockPrefix + block.Build + "/" + block.Leader.String()
	if block.Kubernetes != "" {
		sk += "/" + block.Kubernetes
	}
	if block.Halting() {
		sk += "/halt"
	}
	return sk
}

// SaveBlock stores a block, which is how an operator clears one.
func (s *Store) SaveBlock(ctx context.Context, block release.Block) error {
	_, err := s.db.Put(ctx, blockItem(block), table.Condition{})
	return err
}

// DropBlock deletes a block, unless it has been set again or cleared since it was read.
func (s *Store) DropBlock(ctx context.Context, read release.Block) error {
	// The condition needs the body as it is stored, which an earlier release may have spelt otherwise.
	return s.db.Query(ctx, table.Span{Partition: fleetPartition, Prefix: blockKey(read)}, func(i table.Item) error {
		var stored release.Block
		err := i.Decode(&stored)
		if err != nil || stored != read {
			return err
		}
		return s.db.Delete(ctx, fleetPartition, i.Text("sk"), table.When("body = :read", table.Item{":read": i["body"]}))
	})
}

// EnableShrink switches the shrink on again.
func (s *Store) EnableShrink(ctx context.Context) error {
	return s.db.Delete(ctx, fleetPartition, shrinkDisabledKey, table.Condition{})
}
