<?php
// Usage: php install.php ADDRESS PERMALINKS. It installs an invented newspaper.
[, $_SERVER['HTTP_HOST'], $permalinks] = $argv;
define('ABSPATH', __DIR__ . '/');
define('WP_INSTALLING', true);
require ABSPATH . 'wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Towpath Times', 'editor', 'editor@example.test', true);
$wp_rewrite->set_permalink_structure($permalinks);
delete_option('rewrite_rules');
wp_publish_post(get_option('wp_page_for_privacy_policy'));

$headlines = ['Shipping on the canal halts for repairs', 'Returns from the harvest fall again', 'Bell ringers seek new ropes'];
foreach ($headlines as $headline) {
	$paragraph = "<p>$headline, the parish council heard on Tuesday. The surveyor said that nothing could be done until the frost had gone.</p>";
	wp_insert_post(['post_title' => $headline, 'post_content' => str_repeat($paragraph, 8), 'post_status' => 'publish', 'post_author' => 1]);
}
