package main

import "github.com/spf13/cobra"

func (a *app) sensitivityCommand() *cobra.Command {
	return &cobra.Command{Use: "sensitivity", Hidden: true}
}
