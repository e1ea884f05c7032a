// Package surface holds Sitewave to its promise that a program written against one release works with every later one.
// It holds only tests.
//
// Each file in testdata lists one kind of thing that such a program can rely on: flags, JSON fields, CSV columns,
// the columns of SQL views, and exported Go names. A list may only grow. UPDATE=1 records additions,
// and a line that is lost fails the test even then.
package surface
