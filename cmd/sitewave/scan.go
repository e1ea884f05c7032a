package main

import "github.com/spf13/cobra"

func (a *app) scanCommand() *cobra.Command {
	return &cobra.Command{Use: "scan", Hidden: true}
}
