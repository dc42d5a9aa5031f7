package connect

import (
	"regexp"
	"slices"
	"strings"

	"github.com/nodetend/nodetend/internal/cli/account"
)

// commands words what a person would type, for the same account and Region as this command's.
type commands struct {
	cluster, stack, region string
	options                account.Options
}

var needsNoQuotes = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// line joins words so that a shell reads each as it is.
func line(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !needsNoQuotes.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func flag(name, value string) []string {
	if value == "" {
		return nil
	}
	return []string{name, value}
}

func (c commands) inAccount(region string, words ...string) string {
	flags := slices.Concat(flag("--region", region), flag("--profile", c.options.Profile), flag("--endpoint-url", c.options.Endpoint))
	return line(slices.Concat(words, flags)...)
}

// eks always names the Region, since someone else may be asked to run the command.
func (c commands) eks(words ...string) string {
	return c.inAccount(c.region, append([]string{"aws", "eks"}, words...)...)
}

func (c commands) nodetend(words ...string) string {
	words = append([]string{"nodetend"}, words...)
	if c.stack != account.DefaultStack {
		words = append(words, "--stack", c.stack)
	}
	return c.inAccount(c.options.Region, words...)
}

func (c commands) allowEntries() []string {
	return []string{c.eks("update-cluster-config", "--name", c.cluster, "--access-config", "authenticationMode=API_AND_CONFIG_MAP")}
}

// entry does a step by hand. An entry of ours is given its tag, so that an undo knows it.
func (c commands) entry(verb Verb, e entry) []string {
	call := func(operation string, more ...string) string {
		return c.eks(append([]string{operation + "-access-entry", "--cluster-name", c.cluster, "--principal-arn", e.role}, more...)...)
	}
	groups := append([]string{"--kubernetes-groups"}, e.groups...)
	if len(e.groups) == 0 {
		groups = append(groups, "[]")
	}
	create := call("create", groups...)
	if e.ours {
		create = call("create", append(groups, "--tags", stackTag+"="+c.stack)...)
	}
	return map[Verb][]string{
		Create: {create}, Update: {call("update", groups...)}, Delete: {call("delete")}, Replace: {call("delete"), create},
	}[verb]
}

func (c commands) kubectl(words ...string) []string {
	return []string{c.eks("update-kubeconfig", "--name", c.cluster), line(append([]string{"kubectl"}, words...)...)}
}

func (c commands) applyManifest() []string { return c.kubectl("apply", "-f", "kubernetes/rbac.yaml") }

func (c commands) deleteObjects() []string {
	return c.kubectl("delete", "clusterrolebindings,clusterroles", "-l", managedBy+"="+manager)
}

// step is what a person would type to do it.
func (c commands) step(s Step) []string {
	switch {
	case s.entry != nil:
		return c.entry(s.Verb, *s.entry)
	case s.object != nil && s.Verb == Delete:
		return c.deleteObjects()
	case s.object != nil:
		return c.applyManifest()
	case s.Verb == Delete:
		return []string{c.nodetend("unset", c.cluster, "drain")}
	}
	return []string{c.nodetend("set", c.cluster, "drain=on")}
}

// joinVPC shows the subnets and the security group from which the endpoint can be reached.
func (c commands) joinVPC() []string {
	return []string{c.eks("describe-cluster", "--name", c.cluster, "--query", "cluster.resourcesVpcConfig")}
}
