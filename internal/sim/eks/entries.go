package eks

import (
	"maps"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nodetend/nodetend/internal/sim/wire"
)

// EntryDelay is how long a new access entry takes to work. AWS says only that it may be several seconds.
// https://docs.aws.amazon.com/eks/latest/userguide/creating-access-entries.html
const EntryDelay = 8 * time.Second

// Access is who can get in to a cluster's Kubernetes API.
type Access struct {
	// Private says that the endpoint answers only inside the VPC.
	Private bool
	// ConfigMapOnly is the authentication mode CONFIG_MAP. Any Entries then stand for lines of aws-auth.
	ConfigMapOnly bool
	// Entries are keyed by the principal's ARN.
	Entries map[string]*Entry
}

// Entry is an access entry of the type STANDARD.
type Entry struct {
	Groups []string
	Tags   map[string]string
	// Stale says that the role has been recreated. EKS keeps the old role's id, so the entry lets nobody in.
	Stale     bool
	CreatedAt time.Time

	id, token  string
	modifiedAt time.Time
}

func (a Access) mode() string {
	if a.ConfigMapOnly {
		return "CONFIG_MAP"
	}
	return "API"
}

// Authenticate gives the Kubernetes user that a role is. The name is empty if the cluster does not know the role.
func (a Access) Authenticate(role string, now time.Time) (name string, groups []string) {
	entry := a.Entries[role]
	if entry == nil || entry.Stale || now.Sub(entry.CreatedAt) < EntryDelay {
		return "", nil
	}
	return username(role), entry.Groups
}

// username is the one that EKS makes up for a principal.
func username(principal string) string {
	account, role, isRole := strings.Cut(principal, ":role/")
	if !isRole {
		return principal
	}
	return strings.Replace(account, ":iam:", ":sts:", 1) + ":assumed-role/" + path.Base(role) + "/{{SessionName}}"
}

type entryRequest struct {
	PrincipalARN, ClientRequestToken string
	KubernetesGroups                 []string
	Tags                             map[string]string

	inPath string // the principal, still escaped
}

var entryRoutes = map[string]route{
	"GET clusters/*/access-entries":                   {"ListAccessEntries", scope{cluster: true}, nil, (*Service).listEntries},
	"POST clusters/*/access-entries":                  {"CreateAccessEntry", scope{cluster: true}, decodeEntry, (*Service).createEntry},
	"GET clusters/*/access-entries/*":                 {"DescribeAccessEntry", scope{}, decodeEntry, (*Service).describeEntry},
	"POST clusters/*/access-entries/*":                {"UpdateAccessEntry", scope{}, decodeEntry, (*Service).updateEntry},
	"DELETE clusters/*/access-entries/*":              {"DeleteAccessEntry", scope{}, decodeEntry, (*Service).deleteEntry},
	"GET clusters/*/access-entries/*/access-policies": {"ListAssociatedAccessPolicies", scope{}, decodeEntry, (*Service).listPolicies},
}

func decodeEntry(in *Request, body []byte) (err error) {
	in.entry.PrincipalARN, err = url.PathUnescape(in.entry.inPath)
	if err != nil {
		return err
	}
	return wire.DecodeJSON(body, &in.entry)
}

func (s *Service) findEntries(in *Request) (*Cluster, error) {
	c, err := s.findCluster(in)
	if err == nil && c.Access.ConfigMapOnly {
		return nil, invalidRequest("The cluster's authentication mode must be set to one of [API, API_AND_CONFIG_MAP] to perform this operation.")
	}
	return c, err
}

func (s *Service) findEntry(in *Request) (*Cluster, *Entry, error) {
	c, err := s.findEntries(in)
	if err != nil {
		return nil, nil, err
	}
	entry := c.Access.Entries[in.entry.PrincipalARN]
	if entry == nil {
		return nil, nil, notFound("The specified principalArn could not be found.")
	}
	return c, entry, nil
}

func (s *Service) listEntries(_ wire.Caller, in *Request) (any, error) {
	c, err := s.findEntries(in)
	if err != nil {
		return nil, err
	}
	return list(s, in, "accessEntries", c.Access.Entries)
}

func (s *Service) createEntry(_ wire.Caller, in *Request) (any, error) {
	c, err := s.findEntries(in)
	if err != nil {
		return nil, err
	}
	asked, now := in.entry, s.engine.Now()
	if !strings.HasPrefix(asked.PrincipalARN, "arn:"+wire.Partition+":iam::") {
		return nil, invalidParameter("The principalArn parameter format is not valid")
	}
	existing := c.Access.Entries[asked.PrincipalARN]
	if existing != nil {
		if asked.ClientRequestToken == "" || asked.ClientRequestToken != existing.token {
			return nil, inUse("The specified access entry resource is already in use on this cluster.")
		}
		return s.describeEntry(wire.Caller{}, in)
	}
	if c.Access.Entries == nil {
		c.Access.Entries = map[string]*Entry{}
	}
	c.Access.Entries[asked.PrincipalARN] = &Entry{
		Groups: asked.KubernetesGroups, Tags: asked.Tags, CreatedAt: now, id: s.engine.UUID(), token: asked.ClientRequestToken,
	}
	return s.describeEntry(wire.Caller{}, in)
}

func (s *Service) describeEntry(_ wire.Caller, in *Request) (any, error) {
	c, entry, err := s.findEntry(in)
	if err != nil {
		return nil, err
	}
	principal, tags := in.entry.PrincipalARN, map[string]string{}
	maps.Copy(tags, entry.Tags)
	kind, name, _ := strings.Cut(principal[strings.LastIndex(principal, ":")+1:], "/")
	arn := s.network.Home.ARN("eks", path.Join("access-entry", c.Name, kind, s.network.Home.Account, path.Base(name), entry.id))
	modified := slices.MaxFunc([]time.Time{entry.CreatedAt, entry.modifiedAt}, time.Time.Compare)
	return object{"accessEntry": object{
		"clusterName": c.Name, "principalArn": principal, "accessEntryArn": arn, "type": "STANDARD", "username": username(principal),
		"kubernetesGroups": append([]string{}, entry.Groups...), "tags": tags,
		"createdAt": wire.Epoch(entry.CreatedAt), "modifiedAt": wire.Epoch(modified),
	}}, nil
}

// updateEntry replaces the groups, if the request has any list of them.
func (s *Service) updateEntry(by wire.Caller, in *Request) (any, error) {
	_, entry, err := s.findEntry(in)
	if err != nil {
		return nil, err
	}
	if in.entry.KubernetesGroups != nil {
		entry.Groups, entry.modifiedAt = in.entry.KubernetesGroups, s.engine.Now()
	}
	return s.describeEntry(by, in)
}

func (s *Service) deleteEntry(_ wire.Caller, in *Request) (any, error) {
	c, _, err := s.findEntry(in)
	if err != nil {
		return nil, err
	}
	delete(c.Access.Entries, in.entry.PrincipalARN)
	return object{}, nil
}

// listPolicies finds none, since the simulator lacks AssociateAccessPolicy.
func (s *Service) listPolicies(_ wire.Caller, in *Request) (any, error) {
	c, _, err := s.findEntry(in)
	if err != nil {
		return nil, err
	}
	return object{"clusterName": c.Name, "principalArn": in.entry.PrincipalARN, "associatedAccessPolicies": []object{}}, nil
}
