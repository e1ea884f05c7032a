<?php
// Each port is a site with tables of its own. Nothing here may reach the network.
$address = $_SERVER['HTTP_HOST'];
$table_prefix = 'port' . explode(':', $address)[1] . '_';
define('WP_HOME', "http://$address");
define('WP_SITEURL', "http://$address");
define('WP_DEFAULT_THEME', 'twentytwentyone');
define('DB_HOST', 'localhost:' . dirname(__DIR__) . '/mariadb.sock');
define('DB_NAME', 'test');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DISABLE_WP_CRON', true);
$GLOBALS['wp_filter']['pre_http_request'][10][] = [
	'function' => fn() => new WP_Error('offline', 'This site sends no requests.'),
	'accepted_args' => 0,
];
function wp_mail() { return true; }

require ABSPATH . 'wp-settings.php';
