package connect

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"github.com/nodetend/nodetend/internal/cloud/eks"
	"github.com/nodetend/nodetend/internal/cloud/kube"
	"github.com/nodetend/nodetend/internal/text/phrase"
)

// The dial is the shorter, so that an endpoint that drops packets reads as unreachable and not as slow.
const dialTimeout, callTimeout = 5 * time.Second, 20 * time.Second

// kubernetes calls one cluster's API as the operator, through any proxy in the environment. It reads no kubeconfig.
type kubernetes struct {
	rbac  *rest.RESTClient
	nodes *kube.Client
}

// signIn is good for 15 minutes, so a plan that a person has looked at signs in again.
func signIn(ctx context.Context, cfg aws.Config, name string, cluster eks.Cluster) (kubernetes, error) {
	token, err := kube.Token(ctx, cfg, name)
	if err != nil {
		return kubernetes{}, err
	}
	scheme := runtime.NewScheme()
	metav1.AddToGroupVersion(scheme, rbacv1.SchemeGroupVersion)
	config := &rest.Config{
		Host: cluster.Endpoint, BearerToken: token, TLSClientConfig: rest.TLSClientConfig{CAData: cluster.CA},
		Dial: (&net.Dialer{Timeout: dialTimeout}).DialContext, Timeout: callTimeout,
		UserAgent: manager, WarningHandler: rest.NoWarnings{}, APIPath: "/apis",
		ContentConfig: rest.ContentConfig{
			GroupVersion: &rbacv1.SchemeGroupVersion, NegotiatedSerializer: serializer.NewCodecFactory(scheme).WithoutConversion(),
		},
	}
	rbac, err := rest.RESTClientFor(config)
	if err != nil {
		return kubernetes{}, err
	}
	nodes, err := kube.New(kube.Config{Endpoint: cluster.Endpoint, Token: token, Transport: rbac.Client.Transport, Now: time.Now})
	return kubernetes{rbac, nodes}, err
}

func resourceOf(o object) string { return strings.ToLower(o.Kind) + "s" }

// read returns those of the objects that the cluster has, by title.
func (k kubernetes) read(ctx context.Context, objects []object) (map[string]object, error) {
	live := map[string]object{}
	for _, o := range objects {
		result := k.rbac.Get().Resource(resourceOf(o)).Name(o.Name).Do(ctx)
		err := result.Error()
		if apierrors.IsNotFound(err) {
			continue
		} else if err != nil {
			return nil, explain(err)
		}
		body, _ := result.Raw() // Its error is the one above.
		var found object
		if err := json.Unmarshal(body, &found); err != nil {
			return nil, err
		}
		live[o.title()] = found
	}
	return live, nil
}

// change fails if someone has changed the object since it was read.
func (k kubernetes) change(ctx context.Context, verb Verb, o object) error {
	request := k.rbac.Post()
	var content any = o
	switch verb {
	case Update:
		request = k.rbac.Put().Name(o.Name)
	case Delete:
		request = k.rbac.Delete().Name(o.Name)
		content = metav1.DeleteOptions{Preconditions: &metav1.Preconditions{ResourceVersion: &o.ResourceVersion}}
	}
	body, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return explain(request.Resource(resourceOf(o)).SetHeader("Content-Type", runtime.ContentTypeJSON).Body(body).Do(ctx).Error())
}

// marked lists the nodes that are cordoned, or out of their load balancers, for a group whose path begins that way.
func (k kubernetes) marked(ctx context.Context, prefix string) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	nodes, err := k.nodes.Nodes(ctx)
	var names []string
	for _, node := range nodes {
		if strings.HasPrefix(node.Mark, prefix) || strings.HasPrefix(node.ExcludedFor, prefix) {
			names = append(names, node.Name)
		}
	}
	return names, err
}

// explain words an error of the cluster's for the operator.
func explain(err error) error {
	unsent, noAnswer := errors.AsType[*url.Error](err)
	switch {
	case err == nil:
		return nil
	case noAnswer:
		return fmt.Errorf("this machine can't reach the cluster's endpoint (%w)", unsent.Err)
	case apierrors.IsUnauthorized(err):
		return errors.New("the cluster does not know your AWS identity (HTTP 401)")
	}
	return fmt.Errorf("the cluster refused: %s", phrase.Clause(err.Error()))
}
