package world

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/nodetend/nodetend"
	"github.com/nodetend/nodetend/internal/sim/kubernetes"
	"github.com/nodetend/nodetend/internal/sim/stack"
	"github.com/nodetend/nodetend/internal/sim/wire"
)

// loadDrainStacks deploys the drain template once for each of the scenario's further drain functions.
func (w *World) loadDrainStacks() error {
	for name := range w.scenario.DrainFunctions.All() {
		parameters := map[string]string{"Name": name, "NodetendStack": stackName, "SubnetIds": "subnet-0a", "SecurityGroupIds": "sg-0a"}
		deployed, err := stack.LoadBeside(w.Stack, nodetend.DrainTemplate, stackName+"-drain-"+name, parameters)
		if err != nil {
			return w.scenario.Errorf("drain-functions."+name, "%v", err)
		}
		w.DrainStacks = append(w.DrainStacks, deployed)
	}
	return nil
}

func (w *World) installDrainStacks() error {
	for _, s := range w.DrainStacks {
		if err := w.deploy(s.Functions[0], s.Parameters["Name"]); err != nil {
			return fmt.Errorf("deploy %s: %w", s.Name, err)
		}
	}
	return nil
}

// namesNoDrainFunction reports whether a function is what drain-via would name for a stack that was never deployed. That must be denied.
func (w *World) namesNoDrainFunction(function string) bool {
	deployed := slices.ContainsFunc(w.DrainStacks, func(s *stack.Stack) bool { return s.Functions[0].Name == function })
	return strings.HasPrefix(function, w.Stack.Outputs["DrainFunctionPrefix"]) && !deployed
}

// network is a function's way to the clusters. The stack's own functions have the one named "".
type network struct {
	world    *World
	name     string
	function stack.Function
}

// RoundTrip implements http.RoundTripper. A further drain function reaches only its own clusters, which no other does.
func (n network) RoundTrip(r *http.Request) (*http.Response, error) {
	w := n.world
	cluster := w.EKS.Cluster(strings.TrimSuffix(r.URL.Host, wire.ClusterDomain))
	if cluster == nil || w.networkOf(cluster.Name) != n.name {
		return nil, w.Kubernetes.TimeOut()
	}
	if cluster.Access.Private && n.function.Getenv("NODETEND_IN_VPC") != "true" {
		return nil, w.Kubernetes.TimeOut()
	}
	var user kubernetes.User
	user.Name, user.Groups = cluster.Access.Authenticate(n.function.Role, w.Engine.Now())
	return w.Kubernetes.RoundTrip(kubernetes.As(user, r))
}

// networkOf names the further drain function that reaches a cluster, or is "".
func (w *World) networkOf(cluster string) string {
	home := ""
	for name, clusters := range w.scenario.DrainFunctions.All() {
		if slices.Contains(clusters, cluster) {
			home = name
		}
	}
	return home
}
