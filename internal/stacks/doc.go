// Package stacks audits real server software on loopback: WordPress, Hugo, nginx and Caddy, as Debian packages them.
// It holds only tests. They need no root, and skip where the software is absent, unless CI is set.
package stacks
