package main

import "github.com/spf13/cobra"

func (a *app) crawlCommand() *cobra.Command {
	return &cobra.Command{Use: "crawl", Hidden: true}
}
