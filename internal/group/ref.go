// Package group is nodetend's vocabulary: node groups, their instances and their updates.
package group

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
)

// Defaults stands in for a name where settings apply to many groups.
const Defaults = "_defaults"

// Ref names a node group as its parameters do. It can also name a scope: a
// cluster's defaults or the fleet's, which have notices but no nodes.
type Ref struct{ Cluster, Name string }

// Fleet is the scope of the defaults for every cluster.
var Fleet = Ref{Cluster: Defaults, Name: Defaults}

// ClusterScope is the scope of one cluster's defaults.
func ClusterScope(cluster string) Ref { return Ref{Cluster: cluster, Name: Defaults} }

// ParseRef reads "cluster/group", "cluster/_defaults" or "_defaults".
func ParseRef(text string) (Ref, error) {
	if text == Defaults {
		return Fleet, nil
	}
	cluster, name, _ := strings.Cut(text, "/")
	if !isSegment(cluster) || !isSegment(name) || cluster == Defaults {
		return Ref{}, fmt.Errorf("%q is not of the form cluster/group", text)
	}
	return Ref{Cluster: cluster, Name: name}, nil
}

// isSegment reports whether Parameter Store allows text as one level of a name.
func isSegment(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	return text != "" && strings.Trim(text, allowed) == ""
}

// IsScope reports whether r names defaults and not a group.
func (r Ref) IsScope() bool { return r.Name == Defaults }

func (r Ref) String() string {
	if r == Fleet {
		return Defaults
	}
	return r.Cluster + "/" + r.Name
}

// Compare orders by cluster, then by name.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Cluster, other.Cluster), cmp.Compare(r.Name, other.Name))
}

// MarshalText gives the form that ParseRef reads.
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText is ParseRef.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRef(string(text))
	return err
}

// Digest condenses its parts to 64 hex digits, which EKS accepts as a request token.
func Digest(parts ...any) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = fmt.Fprintf(hash, "%v\x00", part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// ShortHash is a short Digest, for telling things apart in stored state.
func ShortHash(parts ...any) string { return Digest(parts...)[:12] }
