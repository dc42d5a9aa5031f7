// Package group is nodetend's vocabulary: node groups, their instances and their updates.
package group

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
)

// Defaults stands in for a name where settings apply to many groups.
const Defaults = "_defaults"

// Ref names a node group as its parameters do. It can also name a scope: a
// cluster's defaults or the fleet's, which have notices but no nodes.
type Ref struct {
	// Site is empty for this stack's own groups.
	Site, Cluster, Name string
}

// Every stands in for a name in after, where it means all of a cluster's groups.
const Every = "*"

// LargestFleet is the most groups that one stack has been measured with. It is EKS's default quota for a Region.
const LargestFleet = 3000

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

// ParseLeader reads what after may list: "cluster/group" or "cluster/*", with "SITE:" in front for another site's.
func ParseLeader(text string) (Ref, error) {
	site, rest, remote := strings.Cut(text, ":")
	if !remote {
		site, rest = "", text
	}
	cluster, name, _ := strings.Cut(rest, "/")
	validSite := !remote || isSegment(site)
	validCluster := isSegment(cluster) && cluster != Defaults
	isGroup := isSegment(name) && name != Defaults
	validName := isGroup || name == Every
	if !validSite || !validCluster || !validName {
		return Ref{}, fmt.Errorf("%q is not of the form cluster/group or SITE:cluster/group", text)
	}
	return Ref{Site: site, Cluster: cluster, Name: name}, nil
}

// isSegment reports whether Parameter Store allows text as one level of a name.
func isSegment(text string) bool {
	const allowed = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"
	return text != "" && strings.Trim(text, allowed) == ""
}

// IsScope reports whether r names defaults and not a group.
func (r Ref) IsScope() bool { return r.Name == Defaults }

// Levels are those whose settings reach r, from the fleet down to r itself.
func (r Ref) Levels() []Ref { return slices.Compact([]Ref{Fleet, ClusterScope(r.Cluster), r}) }

// Covers reports whether another group or scope is r itself, or lies under it.
func (r Ref) Covers(other Ref) bool {
	if r.Site != other.Site {
		return false
	}
	if r == other || r.Cluster == Defaults {
		return true
	}
	wholeCluster := r.IsScope() || r.Name == Every
	return wholeCluster && r.Cluster == other.Cluster
}

// At is the name by which other sites know a group of this one. A name that has its site keeps it.
func (r Ref) At(site string) Ref {
	r.Site = cmp.Or(r.Site, site)
	return r
}

// SeenFrom is the name by which a site knows a group. It undoes At.
func (r Ref) SeenFrom(site string) Ref {
	if r.Site == site {
		r.Site = ""
	}
	return r
}

func (r Ref) String() string {
	switch {
	case r.Site != "":
		return r.Site + ":" + r.SeenFrom(r.Site).String()
	case r == Fleet:
		return Defaults
	}
	return r.Cluster + "/" + r.Name
}

// Describe names the groups that r covers, for a sentence.
func (r Ref) Describe() string {
	switch {
	case r.Cluster == Defaults && r.Site != "":
		return "every group at " + r.Site
	case r.Cluster == Defaults:
		return "every group"
	case r.IsScope():
		return "every group in " + strings.TrimSuffix(r.String(), "/"+Defaults)
	}
	return r.String()
}

// Compare orders by site, then by cluster, then by name.
func (r Ref) Compare(other Ref) int {
	return cmp.Or(cmp.Compare(r.Site, other.Site), cmp.Compare(r.Cluster, other.Cluster), cmp.Compare(r.Name, other.Name))
}

// MarshalText is String.
func (r Ref) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText reads whatever String gives.
func (r *Ref) UnmarshalText(text []byte) (err error) {
	if *r, err = ParseLeader(string(text)); err == nil {
		return nil
	}
	site, rest, remote := strings.Cut(string(text), ":")
	if !remote {
		site, rest = "", site
	}
	*r, err = ParseRef(rest)
	r.Site = site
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
