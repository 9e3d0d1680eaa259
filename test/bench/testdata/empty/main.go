// Command empty is the floor for any Go program.
package main

func main() {}
