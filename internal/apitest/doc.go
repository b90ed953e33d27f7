// Package apitest holds no code, only the tests of the public API and of the examples in the documentation.
package apitest
