// Package table reads files that have rows and columns.
package table
