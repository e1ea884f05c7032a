package main

import "github.com/spf13/cobra"

func (a *app) checksCommand() *cobra.Command {
	return &cobra.Command{Use: "checks", Hidden: true}
}
